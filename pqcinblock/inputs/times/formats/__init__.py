"""The formats of times, one in each module. `inputs.discovery` finds them.

`recognises(file)` takes an `InputFile`. `read(file)` gives the file's `Table`s, or else the
`Benchmark`s of the tool that the module names as `TOOL`.
"""
