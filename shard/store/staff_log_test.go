package store

import "testing"

func TestAStaffActionThatIsRecordedTwiceIsOneRow(t *testing.T) {
	inEachStore(t, func(t *testing.T, r realm) {
		db := r.open(t)
		kick := StaffAction{At: 1 << 40, Actor: "ada", Via: "chat", Request: oddText, Outcome: "ok"}
		later := kick
		later.At++
		for _, action := range []StaffAction{kick, later, kick} {
			must(t, db.StaffLog.Record(t.Context(), action))
		}
		actions, err := db.StaffLog.Latest(t.Context(), 10)
		must(t, err)
		expect(t, "the log", actions, []StaffAction{kick, later})
	})
}
