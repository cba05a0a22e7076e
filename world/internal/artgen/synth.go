package main

import (
	"encoding/binary"
	"math"
)

const sampleRate = 11025

// track is sound in one channel.
type track []float64

func samples(seconds float64) int { return round(seconds * sampleRate) }

// voice is an instrument: the strengths of its harmonics, and how it swells and fades.
type voice struct {
	harmonics []float64
	attack    float64 // seconds
	decay     float64 // how fast it fades, for each second. Higher harmonics fade faster.
}

var (
	flute = voice{[]float64{1, 0.25, 0.1}, 0.04, 0.7}
	harp  = voice{[]float64{1, 0.5, 0.25, 0.12}, 0.004, 4}
	bass  = voice{[]float64{1, 0.5, 0.2}, 0.01, 1.6}
	bell  = voice{[]float64{1, 0, 0.3, 0, 0.1}, 0.003, 3}
	brass = voice{[]float64{1, 0.8, 0.6, 0.4, 0.25, 0.15}, 0.05, 0.8}
	drum  = voice{[]float64{1, 0.3}, 0.002, 14}
)

// glide plays a note whose pitch, in hertz, slides from one to another.
func (v voice) glide(from, to, seconds float64) track {
	t, phase := make(track, samples(seconds)), 0.0
	for i := range t {
		now := float64(i) / sampleRate
		pitch := from + (to-from)*now/seconds
		phase += 2 * math.Pi * pitch / sampleRate
		for n, strength := range v.harmonics {
			if multiple := float64(n + 1); multiple*pitch < sampleRate/2 {
				t[i] += strength * math.Sin(multiple*phase) * math.Exp(-v.decay*now*(1+multiple)/2)
			}
		}
		t[i] *= min(1, now/v.attack, (seconds-now)/0.04)
	}
	return t
}

// hiss is noise that swells and fades. Its brightness, from 0 to 1, slides from one value to another.
func hiss(from, to, attack, seconds float64) track {
	t, level := make(track, samples(seconds)), 0.0
	for i := range t {
		now := float64(i) / sampleRate
		left := 1 - now/seconds
		level += (to + (from-to)*left) * (4*noise(i) - 2 - level)
		t[i] = level * min(1, now/attack) * left * left
	}
	return t
}

// plus returns the track with another added from a time on. It may change its receiver.
func (t track) plus(seconds, volume float64, other track) track {
	start := samples(seconds)
	t = append(t, make(track, max(0, start+len(other)-len(t)))...)
	for i, sample := range other {
		t[start+i] += volume * sample
	}
	return t
}

// wav returns the track as a file of 8-bit samples, with its loudest at a volume from 0 to 1.
func (t track) wav(volume float64) []byte {
	peak := 0.0
	for _, sample := range t {
		peak = max(peak, math.Abs(sample))
	}
	t = append(t, make(track, len(t)%2)...) // a chunk's length must be even
	order := binary.LittleEndian
	file := append(order.AppendUint32([]byte("RIFF"), uint32(36+len(t))), "WAVEfmt "...)
	const formatSize, pcm, channels, bytesPerSample, bits = 16, 1, 1, 1, 8
	for _, n := range []uint32{formatSize, pcm | channels<<16, sampleRate, sampleRate, bytesPerSample | bits<<16} {
		file = order.AppendUint32(file, n)
	}
	file = order.AppendUint32(append(file, "data"...), uint32(len(t)))
	for _, sample := range t {
		file = append(file, byte(128+round(127*volume*sample/peak)))
	}
	return file
}
