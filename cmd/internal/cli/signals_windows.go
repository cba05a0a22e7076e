package cli

// ignoreOutputSignals has nothing to do, because on Windows a write raises no signal.
func ignoreOutputSignals() {}
