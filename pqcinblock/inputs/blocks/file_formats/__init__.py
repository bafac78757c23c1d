"""The formats of block files, one in each module. `inputs.discovery` finds them.

`recognises(file)` takes an `InputFile`. `read(file, reader)` adds what it holds to the
`BlockReader`: blocks, records for `record_formats` to read, or bytes as a further file.
"""
