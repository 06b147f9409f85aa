// Package wire has the parts of the decoder that are the same for every message.
package wire

import (
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

const textBlockBytes = 1024

// Field reads the first field of data, which takes size bytes. If it has a length, the value is where its bytes start.
// A broken field has the tag 0, and takes all that is left.
func Field(data []byte) (tag, value uint64, size int) {
	// Nearly every tag, number and length is one byte.
	if len(data) >= 2 && data[0]|data[1] < 0x80 {
		tag, value = uint64(data[0]), uint64(data[1])
		switch protowire.Type(tag & 7) {
		case protowire.VarintType:
			return tag, value, 2
		case protowire.BytesType:
			if size = 2 + int(value); size <= len(data) {
				return tag, 2, size
			}
		}
	}
	return anyField(data)
}

func anyField(data []byte) (tag, value uint64, size int) {
	_, wireType, size := protowire.ConsumeField(data)
	if size < 0 {
		return 0, 0, len(data)
	}
	tag, start := protowire.ConsumeVarint(data)
	switch wireType {
	case protowire.VarintType:
		value, _ = protowire.ConsumeVarint(data[start:])
	case protowire.Fixed64Type:
		value, _ = protowire.ConsumeFixed64(data[start:])
	case protowire.BytesType:
		length, _ := protowire.ConsumeVarint(data[start:])
		value = uint64(size) - length
	}
	return tag, value, size
}

// Run counts the fields at the start of data whose tags begin alike, which is enough to make room for a list.
func Run(data []byte) (count int) {
	for first := data[0]; len(data) > 0 && data[0] == first; count++ {
		_, _, size := Field(data)
		data = data[size:]
	}
	return count
}

// A Reader reads the values that are not messages.
type Reader struct {
	// Set once any bytes were broken.
	Err     error
	text    strings.Builder
	numbers Block[uint32]
}

// Text copies data.
func (r *Reader) Text(data []byte) string {
	if r.text.Len()+len(data) > r.text.Cap() {
		r.text.Reset()
		r.text.Grow(max(len(data), textBlockBytes))
	}
	start := r.text.Len()
	r.text.Write(data)
	return r.text.String()[start:]
}

// Numbers adds packed numbers to a list.
func (r *Reader) Numbers(list []uint32, data []byte) []uint32 {
	if list == nil {
		list = r.numbers.List(len(data))
	}
	for len(data) > 0 {
		number, size := protowire.ConsumeVarint(data)
		if size < 0 {
			r.Err = protowire.ParseError(size)
			break
		}
		list, data = append(list, uint32(number)), data[size:]
	}
	return list
}

// Optional gives a number that is present.
func (r *Reader) Optional(number uint32) *uint32 {
	present := r.numbers.One()
	*present = number
	return present
}

// Merge has protobuf's library read a field: one that is rare, unknown or broken.
func (r *Reader) Merge(message proto.Message, field []byte) {
	if err := (proto.UnmarshalOptions{Merge: true}).Unmarshal(field, message); err != nil {
		r.Err = err
	}
}
