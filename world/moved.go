package world

import (
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

type Acquainted = zoneio.ContactsChanged
type Admit = zoneio.Admit

const Announce = zoneio.Announce
const Bring = zoneio.Summon

type Bury = zoneio.RemoveCorpse
type Chain = zoneio.Chain
type Claim = zoneio.ClaimCorpse
type CommandKind = zoneio.CommandKind
type Commanded = zoneio.StaffCommanded
type Configure = zoneio.Configure

const CorpseCreated = zoneio.CorpseCreated
const CorpseDelayed = zoneio.CorpseDelayed

type CorpseGone = zoneio.CorpseGone
type CorpseLaid = zoneio.CorpsePlaced

const CorpsePrevented = zoneio.CorpsePrevented
const CorpseRemoved = zoneio.CorpseRemoved
const DeathCancelled = zoneio.DeathCancelled

type DeathConfig = zoneio.DeathConfig
type Depart = zoneio.Depart
type Departed = zoneio.Departed

const Died = zoneio.Died

type Displacement = saved.Displacement
type Durable = zoneio.Durable
type Edits = saved.Edits
type Enlist = zoneio.SetParty
type EntityID = zoneio.EntityID
type Entry = zoneio.Entry

const Evened = zoneio.Rebalanced

type Evict = zoneio.Evict

const Evicted = zoneio.Evicted

type Exhume = zoneio.TakeCorpses
type Exhumed = zoneio.CorpseTaken
type Frames = zoneio.Frames

const Give = zoneio.Give
const Halt = zoneio.Halt

type HandOver = zoneio.HandOver
type HandedOver = zoneio.HandedOver
type Handoff = zoneio.Handoff
type Heap = zoneio.Heap
type Holder = zoneio.Holder
type HolderKind = zoneio.HolderKind

const InBag = zoneio.InBag
const InTransit = zoneio.InTransit

type Incident = zoneio.Incident
type Input = zoneio.Input

const Inspect = zoneio.Inspect

var Invisible = saved.Invisible

const Kill = zoneio.Kill
const KillTarget = zoneio.KillTarget

type Lay = zoneio.PlaceCorpse
type Leftovers = zoneio.Leftovers
type Lineage = zoneio.Lineage
type LoggedOut = zoneio.LoggedOut
type Logout = zoneio.Logout

const Lost = zoneio.Lost
const MaxChatLine = zoneio.MaxChatLine
const MaxGold = saved.MaxGold

type Metric = zoneio.Metric

const Move = zoneio.Move
const Moved = zoneio.Moved

var NameKey = saved.NameKey

type NamedEntity = zoneio.NamedEntity

var NewCharacter = saved.NewCharacter

type News = zoneio.News

const Notify = zoneio.Notify
const Nowhere = zoneio.Nowhere
const OnGround = zoneio.OnGround

type Operated = zoneio.Operated
type Operation = zoneio.Operation
type Order = zoneio.Order
type Output = zoneio.Output
type PartyID = zoneio.PartyID
type Petitioned = zoneio.Petitioned
type Purpose = zoneio.Purpose

const Raise = zoneio.Revive

type Rate = clock.Rate

const ReachedGraveyard = zoneio.ReachedGraveyard

type Rejoin = zoneio.Rejoin
type Reload = zoneio.Reload
type RenamedGoods = saved.RenamedGoods
type Report = zoneio.Report

const Rescued = zoneio.Rescued
const Resume = zoneio.Resume
const Resurrected = zoneio.Resurrected
const ResurrectionCancelled = zoneio.ResurrectionCancelled
const ResurrectionQueued = zoneio.ResurrectionQueued

type Returned = zoneio.Returned
type Revived = zoneio.Revived
type Said = zoneio.Said

var Sayable = zoneio.ValidChatLine

type ScriptLog = zoneio.ScriptLog
type SeatWanted = zoneio.SeatWanted
type Sender = zoneio.Sender
type Settings = zoneio.Settings
type Settled = zoneio.Settled

const Spawn = zoneio.Spawn

type Spot = saved.Spot
type Stay = zoneio.Stay
type StepChange = saved.StepChange
type StillFighting = zoneio.StillFighting
type TakeOver = zoneio.TakeOver
type TakenOver = zoneio.TakenOver

const ToCell = zoneio.ToCell
const ToCharacter = zoneio.ToCharacter
const ToGraveyard = zoneio.ToGraveyard
const ToLife = zoneio.ToLife
const ToShard = zoneio.ToShard

type Trip = zoneio.Trip
type Verb = zoneio.Verb
type Vitals = zoneio.Vitals

var WriteOff = zoneio.WriteOff

func units(cells float64) int32  { return geom.Units(cells) }
func Centre(c nav.Cell) Point    { return geom.Centre(c) }
func oneLine(text string) string { return zoneio.OneLine(text) }

type ScriptTimer zoneio.ScriptTimer
