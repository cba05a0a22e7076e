package holdings

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/realmio"
)

// watchPeriod is how often a service checks that its visitor is still there, beside at each request.
const watchPeriod = 250 * time.Millisecond

// Service is the mailbox or the market, as a place that opens for characters.
type Service struct {
	r *Rules
	// terms returns where it opens in a world, and what clients are told of it there.
	terms  func(*content.World) (*content.Hosts, *proto.Service)
	visits *entity.Component[visit]
	watch  *entity.Timer
}

// visit is where a character has opened a service. Its host is 0 while that is closed.
type visit struct {
	host entity.ID
	at   geom.Point
}

// NewService adds one to the zone.
func (r *Rules) NewService(terms func(*content.World) (*content.Hosts, *proto.Service)) *Service {
	z := r.z
	s := &Service{r: r, terms: terms, visits: entity.NewComponent[visit](z.Entities)}
	s.watch = entity.NewTimer(z.Entities, s.check)
	z.On.Visited.Subscribe(s.openAt)
	z.On.LifeChanged.Subscribe(s.close)
	z.On.Interrupted.Subscribe(s.close)
	z.On.ClientAttached.Subscribe(s.showCarried)
	z.On.EntityReloaded.Subscribe(func(reload zone.EntityReload) {
		if e := reload.Entity; e.Player != nil {
			s.close(e)
			if s.everywhere(reload.From) && !s.everywhere(z.World) {
				s.show(e, 0)
			}
			s.showCarried(e)
		}
	})
	return s
}

func (s *Service) hosts(w *content.World) *content.Hosts {
	hosts, _ := s.terms(w)
	return hosts
}

func (s *Service) everywhere(w *content.World) bool { return s.hosts(w).Everywhere }

func (s *Service) showCarried(e *entity.Entity) {
	if s.everywhere(s.r.z.World) {
		s.show(e, 0)
	}
}

func (s *Service) show(e *entity.Entity, host entity.ID) {
	hosts, m := s.terms(s.r.z.World)
	m.Host, m.Everywhere, m.Closed = uint64(host), hosts.Everywhere, host == 0 && !hosts.Everywhere
	s.r.z.Views.Tell(e, &proto.Event{What: &proto.Event_Service{Service: m}})
}

func (s *Service) openAt(v zone.Visit) {
	hosts := s.hosts(s.r.z.World)
	kinds := hosts.Objects
	if v.Host.NPC != nil {
		kinds = hosts.NPCs
	}
	if e := v.Visitor; e.Alive() && slices.Contains(kinds, v.Host.ContentKind()) {
		*s.visits.Of(e) = visit{v.Host.ID, e.Position}
		s.watch.Set(e, s.r.z.Now.Add(watchPeriod))
		s.show(e, v.Host.ID)
	}
}

func (s *Service) visitOf(e *entity.Entity) visit {
	if v := s.visits.Find(e.Body); v != nil {
		return *v
	}
	return visit{}
}

func (s *Service) close(e *entity.Entity) {
	if s.visitOf(e).host != 0 {
		*s.visits.Of(e) = visit{}
		s.watch.Cancel(e)
		s.show(e, 0)
	}
}

// check closes the service if e has left it, or its host has.
func (s *Service) check(e *entity.Entity) {
	switch v := s.visitOf(e); {
	case v.host == 0:
	case !e.Position.Within(content.TalkReach, v.at) || s.r.z.Seen(e, v.host) == nil:
		s.close(e)
	default:
		s.watch.Set(e, s.r.z.Now.Add(watchPeriod))
	}
}

// Admit checks that the service is open for e, and counts a request against e's allowance.
func (s *Service) Admit(e *entity.Entity) zone.Refusal {
	z := s.r.z
	s.check(e)
	if s.visitOf(e).host == 0 && !s.everywhere(z.World) {
		return zone.Refuse(proto.Reason_NO_STATION)
	}
	restedAt := s.r.restedAt.Of(e)
	if allowedAt := *restedAt - (requestBurst-1)*requestGap; z.Now < allowedAt {
		return z.RefuseUntil(proto.Reason_COOLDOWN, allowedAt)
	}
	*restedAt = max(*restedAt, z.Now) + requestGap
	return zone.Accepted
}

// Unanswered tells e's client if the database has refused its question, and reports whether that is so.
func (s *Service) Unanswered(e *entity.Entity, refusal realmio.Refusal) bool {
	switch refusal {
	case "":
		return false
	case realmio.Busy:
		s.r.z.Views.Fail(e, 0, proto.Reason_BUSY)
	default:
		s.r.z.Views.Fail(e, 0, proto.Reason_SERVER_ERROR)
	}
	return true
}
