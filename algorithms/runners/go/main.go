// Runner speaks the line protocol of docs/runners.md for Cloudflare's CIRCL.
package main

import (
	"bufio"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxLineBytes = 64 << 20
	warmUpTime   = 300 * time.Millisecond
)

// A node's heap is large, so it collects garbage seldom. With this process's tiny heap, Go's
// default would collect every few dozen calls.
func init() { debug.SetGCPercent(800) }

type runner struct {
	input   *bufio.Scanner
	schemes map[string]scheme
	chosen  scheme
	warmed  string
}

func main() {
	r := runner{input: bufio.NewScanner(os.Stdin), schemes: allSchemes()}
	r.input.Buffer(nil, maxLineBytes)
	for r.input.Scan() {
		if answer, err := r.answer(strings.Split(r.input.Text(), " ")); err != nil {
			fmt.Println("error", err)
		} else {
			fmt.Println("ok", answer)
		}
	}
}

func (r *runner) answer(words []string) (string, error) {
	switch {
	case words[0] == "hello":
		return version(), nil
	case words[0] == "list":
		return strings.Join(slices.Sorted(maps.Keys(r.schemes)), " "), nil
	case words[0] == "use" && len(words) == 2 && r.schemes[words[1]] != nil:
		r.chosen = r.schemes[words[1]]
		return "", nil
	case (words[0] == "time" || words[0] == "run") && len(words) == 3 && r.chosen[words[1]] != nil:
		inputs, err := r.readInputs(words[2])
		if err != nil {
			return "", err
		}
		if words[0] == "time" && r.warmed != words[1] && len(inputs) > 0 {
			r.warmed = words[1]
			// There is no JIT, but the heap's pages fault until it has grown to its steady size.
			for start := time.Now(); err == nil && time.Since(start) < warmUpTime; {
				_, err = r.chosen[words[1]](inputs[0])
			}
		}
		return timeCalls(r.chosen[words[1]], inputs)
	}
	return "", fmt.Errorf("unknown request %q", strings.Join(words, " "))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if strings.HasSuffix(module.Path, "/circl") {
				return "CIRCL " + module.Version + " on " + runtime.Version()
			}
		}
	}
	return "CIRCL on " + runtime.Version()
}

func (r *runner) readInputs(count string) ([][][]byte, error) {
	rows, err := strconv.Atoi(count)
	var inputs [][][]byte
	for err == nil && len(inputs) < rows && r.input.Scan() {
		var arguments [][]byte
		for field := range strings.FieldsSeq(r.input.Text()) {
			value, hexErr := hex.DecodeString(strings.TrimPrefix(field, "-"))
			if hexErr != nil {
				return nil, hexErr
			}
			arguments = append(arguments, value)
		}
		inputs = append(inputs, arguments)
	}
	return inputs, err
}

func timeCalls(call operation, inputs [][][]byte) (string, error) {
	elapsed := make([]time.Duration, len(inputs))
	results := make([][][]byte, len(inputs))
	for index, arguments := range inputs {
		start := time.Now()
		result, err := call(arguments)
		elapsed[index], results[index] = time.Since(start), result
		if err != nil {
			return "", err
		}
	}
	var lines strings.Builder
	for index, result := range results {
		fmt.Fprintf(&lines, "\n%d", elapsed[index].Nanoseconds())
		for _, value := range result {
			lines.WriteString(" " + hex.EncodeToString(value))
		}
	}
	return lines.String(), nil
}
