package main

import (
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/vm"
)

// EIP-7932, EIP-8051 and EIP-8355 all claim this address.
var precompileAddress = common.BytesToAddress([]byte{0x12})

// A precompile's address is warm (EIP-2929) only if it is among the fork's.
func init() {
	vm.PrecompiledAddressesOsaka = append(vm.PrecompiledAddressesOsaka, precompileAddress)
}

// The scheme lives in the parent process, so that it can be any plugin.
type precompile struct {
	gas       uint64
	unchecked bool
}

func (p precompile) Name() string { return "PQVERIFY" }

func (p precompile) RequiredGas([]byte) uint64 { return p.gas }

func (p precompile) Run(data []byte) ([]byte, error) {
	valid := p.unchecked
	if !valid {
		must(output.Encode(map[string]hexutil.Bytes{"verify": data}))
		must(input.Decode(&valid))
	}
	word := make([]byte, 32)
	if valid {
		word[31] = 1
	}
	return word, nil
}
