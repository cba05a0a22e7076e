package client

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
)

func TestAnInstanceThatIsCopiedOrUnknownIsAViolation(t *testing.T) {
	sword := func(id string) *proto.Stack { return &proto.Stack{Item: "sword", Count: 1, Instance: id} }
	for want, stacks := range map[Rule][]*proto.Stack{
		"":             {sword("a"), sword(""), sword("")},
		CopiedInstance: {sword("a"), sword("a")},
		MalformedView:  {sword("b")},
	} {
		var (
			v   View
			c   checks
			got Rule
		)
		v.apply(time.Time{}, &proto.View{Instances: []*proto.Instance{{Id: "a"}}, Bag: &proto.Bag{Stacks: stacks}}, &c)
		for _, violation := range c.violations {
			got += violation.Rule
		}
		if got != want {
			t.Errorf("%v broke %q, and not %q", stacks, got, want)
		}
	}
}

func TestTheEndOfOneRequestToTradeLeavesAnother(t *testing.T) {
	var v View
	v.noteTrade(&proto.Trade{Stage: proto.Trade_INVITED, Partner: 1})
	v.noteTrade(&proto.Trade{Stage: proto.Trade_CALLED_OFF, Partner: 2})
	if v.Trade.GetPartner() != 1 {
		t.Errorf("the trade is %v", v.Trade)
	}
	v.noteTrade(&proto.Trade{Stage: proto.Trade_CALLED_OFF, Partner: 1})
	if v.Trade != nil {
		t.Errorf("the trade is %v", v.Trade)
	}
}
