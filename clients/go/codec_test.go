package cardref

import (
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "cardref/v1"
)

// fill sets about half of a message's fields at random, and now and then adds one from a later protocol.
func fill(message protoreflect.Message, random *rand.Rand) {
	fields := message.Descriptor().Fields()
	for _, i := range random.Perm(fields.Len()) {
		if field := fields.Get(i); random.IntN(2) == 0 {
			continue
		} else if field.IsList() {
			list := message.Mutable(field).List()
			for range random.IntN(8) {
				list.Append(anyValue(field, list.NewElement(), random))
			}
		} else {
			message.Set(field, anyValue(field, message.NewField(field), random))
		}
	}
	if random.IntN(10) == 0 {
		message.SetUnknown(protowire.AppendString(protowire.AppendTag(nil, 900, protowire.BytesType), "later"))
	}
}

func anyValue(field protoreflect.FieldDescriptor, zero protoreflect.Value, random *rand.Rand) protoreflect.Value {
	number := random.Uint64() >> (random.IntN(8) * 9)
	text := strings.Repeat("é7", int(number%100))
	switch field.Kind() {
	case protoreflect.MessageKind:
		fill(zero.Message(), random)
		return zero
	case protoreflect.StringKind:
		return protoreflect.ValueOf(text)
	case protoreflect.BytesKind:
		return protoreflect.ValueOf([]byte(text))
	case protoreflect.BoolKind:
		return protoreflect.ValueOf(number%2 == 0)
	case protoreflect.EnumKind:
		return protoreflect.ValueOf(protoreflect.EnumNumber(number))
	case protoreflect.Uint32Kind:
		return protoreflect.ValueOf(uint32(number))
	case protoreflect.DoubleKind:
		return protoreflect.ValueOf(random.Float64())
	default:
		return protoreflect.ValueOf(number)
	}
}

func anyResponse(random *rand.Rand) (*pb.PlayResponse, []byte) {
	response := &pb.PlayResponse{}
	fill(response.ProtoReflect(), random)
	data, _ := proto.Marshal(response)
	return response, data
}

func read(with codec, data []byte) (*pb.PlayResponse, error) {
	response := &pb.PlayResponse{}
	return response, with.Unmarshal(mem.BufferSlice{mem.SliceBuffer(data)}, response)
}

func TestEveryFieldIsReadAndOutlastsLaterMessages(t *testing.T) {
	random, codec := rand.New(rand.NewPCG(1, 1)), newCodec()
	sent := map[*pb.PlayResponse]*pb.PlayResponse{}
	for range 3000 {
		want, data := anyResponse(random)
		got, err := read(codec, data)
		if err != nil {
			t.Fatal(err)
		}
		clear(data)
		sent[got] = want
	}
	for got, want := range sent {
		if !proto.Equal(got, want) {
			t.Fatalf("read %v\nfor %v", got, want)
		}
	}
}

func TestChangedBytesAreReadOrRefusedAsByTheLibrary(t *testing.T) {
	random, refusals := rand.New(rand.NewPCG(2, 2)), 0
	for range 5000 {
		_, data := anyResponse(random)
		if len(data) == 0 {
			continue
		}
		data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		want := &pb.PlayResponse{}
		refusal := proto.Unmarshal(data, want)
		if refusal != nil && strings.Contains(refusal.Error(), "UTF-8") {
			continue // The referee's text is trusted.
		}
		got, err := read(newCodec(), data)
		if (err == nil) != (refusal == nil) || err == nil && !proto.Equal(got, want) {
			t.Fatalf("read %v, %v\nfor %v, %v", got, err, want, refusal)
		}
		if err != nil {
			refusals++
		}
	}
	if refusals < 100 {
		t.Fatalf("only %d messages were broken", refusals)
	}
}

func TestABotMayChangeWhatItIsGiven(t *testing.T) {
	update := &pb.Update{Kind: &pb.Update_Turn{Turn: &pb.Turn{Game: &pb.Turn_UnoHearts{UnoHearts: &pb.UnoHeartsTurn{
		View: &pb.UnoHeartsView{Hand: []*pb.UnoHeartsCard{{Text: "H1", Number: 1}}, Scores: []uint32{1, 2}},
	}}}}}
	data, _ := proto.Marshal(&pb.PlayResponse{Updates: []*pb.Update{update, update}})
	got, _ := read(newCodec(), data)
	view := got.Updates[0].GetTurn().GetUnoHearts().View
	view.Hand[0].Number = 9
	view.Hand, view.Scores = append(view.Hand, nil), append(view.Scores, 9)
	if !proto.Equal(got.Updates[1], update) {
		t.Fatalf("the next turn became %v", got.Updates[1])
	}
}
