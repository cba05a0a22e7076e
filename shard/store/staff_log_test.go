package store

import "testing"

func TestADeedThatIsRecordedTwiceIsOneRow(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		kick := StaffAction{At: 1 << 40, Actor: "ada", Via: "chat", Request: oddText, Outcome: "ok"}
		later := kick
		later.At++
		must(t, db.StaffLog.Record(t.Context(), kick), db.StaffLog.Record(t.Context(), later), db.StaffLog.Record(t.Context(), kick))
		deeds, err := db.StaffLog.Latest(t.Context(), 10)
		must(t, err)
		expect(t, "the log", deeds, []StaffAction{kick, later})
	})
}
