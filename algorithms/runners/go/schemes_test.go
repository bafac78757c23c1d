package main

import (
	"crypto/rand"
	"testing"
)

// BenchmarkOperations times the runner's own operations, for benchmarks/runners.py.
func BenchmarkOperations(b *testing.B) {
	operations := allSchemes()["ML-DSA-44"]
	inputs := map[string][][][]byte{"keypair": {nil}}
	for range 1024 {
		keys, err := operations["keypair"](nil)
		if err != nil {
			b.Fatal(err)
		}
		message := make([]byte, 32)
		rand.Read(message)
		signed, err := operations["sign"]([][]byte{keys[1], message})
		if err != nil {
			b.Fatal(err)
		}
		inputs["sign"] = append(inputs["sign"], [][]byte{keys[1], message})
		inputs["verify"] = append(inputs["verify"], [][]byte{keys[0], message, signed[0]})
	}
	for name, cases := range inputs {
		b.Run(name, func(b *testing.B) {
			for call := 0; b.Loop(); call++ {
				if _, err := operations[name](cases[call%len(cases)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
