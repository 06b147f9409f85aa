package cardref

import (
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"

	"cardref/internal/decoder"
	pb "cardref/v1"
)

// codec is gRPC's own, except that it reads the referee's messages with generated code. It serves one stream.
type codec struct {
	encoding.CodecV2
	decoder *decoder.Decoder
}

func newCodec() codec {
	return codec{encoding.GetCodecV2(proto.Name), &decoder.Decoder{}}
}

func (c codec) Unmarshal(data mem.BufferSlice, response any) error {
	whole := data.MaterializeToBuffer(mem.DefaultBufferPool())
	defer whole.Free()
	c.decoder.PlayResponse(response.(*pb.PlayResponse), whole.ReadOnlyData())
	return c.decoder.Err
}
