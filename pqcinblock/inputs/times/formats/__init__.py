"""The formats of times, one in each module. `inputs.discovery` finds them.

`recognises(file)` takes an `InputFile`. `read(file)` returns a `Table` with the headings of a
table of times, or else the `Benchmark`s of the tool that the module names as `TOOL`.
"""
