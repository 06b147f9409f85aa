package cardref

import (
	"sync"
	"sync/atomic"
	"time"

	pb "cardref/v1"
)

const (
	// How long an answer waits for the rest of its batch.
	linger = 2 * time.Millisecond
	// These two keep a message under the referee's limit of 1 MiB.
	maxAnswers    = 1024
	maxErrorRunes = 200
)

// outbox is the sending half of one stream. It gathers answers into few messages, and lets none wait long.
type outbox struct {
	// Set once a send has failed. The reading half learns why.
	closed atomic.Bool

	mu      sync.Mutex
	stream  pb.RefereeService_PlayClient
	answers []*pb.Answer
	timer   *time.Timer
}

func (o *outbox) send(request *pb.PlayRequest) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sendLocked(request)
}

func (o *outbox) add(answer *pb.Answer) {
	// Going through runes also makes the text valid UTF-8, which protobuf insists on.
	runes := []rune(answer.Error)
	answer.Error = string(runes[:min(len(runes), maxErrorRunes)])

	o.mu.Lock()
	defer o.mu.Unlock()
	o.answers = append(o.answers, answer)
	switch len(o.answers) {
	case 1:
		o.timer = time.AfterFunc(linger, o.flush)
	case maxAnswers:
		o.flushLocked()
	}
}

func (o *outbox) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flushLocked()
}

func (o *outbox) flushLocked() {
	if len(o.answers) > 0 {
		o.timer.Stop()
		o.sendLocked(&pb.PlayRequest{Answers: o.answers})
		o.answers = nil
	}
}

func (o *outbox) sendLocked(request *pb.PlayRequest) {
	if o.stream.Send(request) != nil {
		o.closed.Store(true)
	}
}
