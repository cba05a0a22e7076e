package worldtest

import "runtime"

// LiveHeap returns the bytes that are in use after a collection.
func LiveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}
