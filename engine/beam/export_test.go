package beam

const MaxBounceCount = maxBounceCount

// CountTraces updates t, and returns the number of times that it has traced a source.
func CountTraces(t *Tracer) int {
	t.update()
	return t.traceCount
}
