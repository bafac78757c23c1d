package main

import (
	"encoding"
	"errors"
	"strings"

	"github.com/cloudflare/circl/kem"
	kems "github.com/cloudflare/circl/kem/schemes"
	"github.com/cloudflare/circl/sign"
	signers "github.com/cloudflare/circl/sign/schemes"
)

// An operation takes and returns encoded values, so that decoding keys is part of what is timed.
type operation func(arguments [][]byte) ([][]byte, error)

// A scheme is a variant's operations, by their names in the protocol.
type scheme map[string]operation

func allSchemes() map[string]scheme {
	schemes := map[string]scheme{}
	for _, s := range signers.All() {
		if strings.HasPrefix(s.Name(), "ML-DSA") || strings.HasPrefix(s.Name(), "SLH-DSA") {
			schemes[s.Name()] = signatureScheme(s)
		}
	}
	for _, s := range kems.All() {
		if strings.HasPrefix(s.Name(), "ML-KEM") {
			schemes[s.Name()] = kemScheme(s)
		}
	}
	return schemes
}

func encodePair(public, secret encoding.BinaryMarshaler, err error) ([][]byte, error) {
	if err != nil {
		return nil, err
	}
	publicBytes, publicErr := public.MarshalBinary()
	secretBytes, secretErr := secret.MarshalBinary()
	return [][]byte{publicBytes, secretBytes}, errors.Join(publicErr, secretErr)
}

func signatureScheme(s sign.Scheme) scheme {
	return scheme{
		"keypair": func([][]byte) ([][]byte, error) { return encodePair(s.GenerateKey()) },
		"sign": func(in [][]byte) ([][]byte, error) {
			key, err := s.UnmarshalBinaryPrivateKey(in[0])
			if err != nil {
				return nil, err
			}
			return [][]byte{s.Sign(key, in[1], nil)}, nil
		},
		"verify": func(in [][]byte) ([][]byte, error) {
			key, err := s.UnmarshalBinaryPublicKey(in[0])
			if err == nil && s.Verify(key, in[1], in[2], nil) {
				return [][]byte{{1}}, nil
			}
			return [][]byte{{0}}, nil
		},
	}
}

func kemScheme(s kem.Scheme) scheme {
	return scheme{
		"keypair": func([][]byte) ([][]byte, error) { return encodePair(s.GenerateKeyPair()) },
		"encapsulate": func(in [][]byte) ([][]byte, error) {
			key, err := s.UnmarshalBinaryPublicKey(in[0])
			if err != nil {
				return nil, err
			}
			ciphertext, secret, err := s.Encapsulate(key)
			return [][]byte{ciphertext, secret}, err
		},
		"decapsulate": func(in [][]byte) ([][]byte, error) {
			key, err := s.UnmarshalBinaryPrivateKey(in[0])
			if err != nil {
				return nil, err
			}
			secret, err := s.Decapsulate(key, in[1])
			return [][]byte{secret}, err
		},
	}
}
