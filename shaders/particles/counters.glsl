// An emitter's counters for one step, which are read back. The CPU fills in firstWord and wordCount, and derives its
// statistics from the other fields and the number of spawns that it requested.
struct EmitterCounters {
    uint firstWord;           // the emitter's range in the occupancy masks and their prefix sums
    uint wordCount;
    uint survivorCount;       // occupied slots, before the step's spawns
    uint fadingCount;         // the survivors that hold only a dead particle's trail
    uint usedWordCount;       // up to and including the last word with a survivor
    uint deathCount;          // particles that had a slot in the step, and were dead by its end
    uint requestedSpawnCount; // sub-emitter spawns that events requested
    uint searchOverflowed;    // 1 if a particle's path was too long for a reaction's search
};
