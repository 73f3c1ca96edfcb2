// The layout of the `tracked` buffer. For one step, it describes every slot of the emitters that events, reactions or
// sensors depend on, across all slabs. It is sorted by kind, and each emitter starts at a multiple of 32.
// A tracked index selects a slot's three uvec4 texels:
//
//   status       its EVENT_ flags; its seed; the start time and the end time of its path, as float bits
//   end state    its position and velocity at the end of the step, or at its death
//   start state  the same at the start of its path; written only if it spawned, or if storesPathStart is set
//
// The `contactRecords` buffer has MAX_RECORDED_CONTACTS records per tracked index, each of two texels.
//
// All times are in seconds before the end of the step, so a larger time is earlier.
#ifndef TRACKED_GLSL
#define TRACKED_GLSL

// The flags of a free slot are 0.
const uint EVENT_ALIVE = 1;     // after the collisions, and before the reactions
const uint EVENT_SPAWNED = 2;   // shared with Go
const uint EVENT_HIT = 4;       // shared with Go
const uint EVENT_DIED = 8;      // shared with Go
const uint EVENT_HIT_TWICE = 16;
const uint EVENT_CONSUMED = 32; // shared with Go: as a reaction's first kind; the next bit is for its second kind
const uint EVENT_SUNK = 128;    // shared with Go: the last hit was on a sink
const uint EVENT_CONSUMED_MASK = 3 * EVENT_CONSUMED;

// The bit fields above the flags.
const uint EVENT_REACTION_SHIFT = 8;       // shared with Go: 8 bits, the reaction that consumed the particle
const uint EVENT_SENSOR_COLUMN_SHIFT = 16; // 16 bits, its column in the sensor readings

const int MAX_RECORDED_CONTACTS = 2; // shared with Go: a particle's first and last contact in a step
const int TRACKED_TEXELS = 3;        // shared with Go: per tracked index

// A sentinel coordinate, for a position that does not exist.
const float NO_POSITION = 1e30;

// Each group of 32 indices stores its statuses, then its end states, then its start states.
int getStatusTexel(int index) {
    return (index & ~31) * TRACKED_TEXELS + (index & 31);
}

int getEndStateTexel(int index) {
    return getStatusTexel(index) + 32;
}

int getStartStateTexel(int index) {
    return getStatusTexel(index) + 64;
}

// A particle's impact on a solid.
struct ContactRecord {
    vec4 state;             // the contact point, and the incoming velocity
    vec2 normal;
    float solidId;          // 0 for no contact; negated for a sink, until it is encoded
    float time;
    float radius;           // of the particle
    vec2 solidDisplacement; // of the contact point, in the rest of the frame
};

const ContactRecord NO_CONTACT = ContactRecord(vec4(0.0), vec2(0.0), 0.0, 0.0, 0.0, vec2(0.0));

// Returns the first texel of a record, which holds its state. The next texel holds the other fields.
int getContactTexel(int index, int contactIndex) {
    return 2 * (MAX_RECORDED_CONTACTS * index + contactIndex);
}

// Returns the second texel of a record.
uvec4 encodeContactDetails(ContactRecord contact) {
    uint timeAndRadius = packHalf2x16(vec2(contact.time, contact.radius));
    uint displacement = packHalf2x16(clamp(contact.solidDisplacement, -6e4, 6e4));
    return uvec4(packSnorm2x16(contact.normal), uint(abs(contact.solidId)), timeAndRadius, displacement);
}

ContactRecord decodeContact(uvec4 state, uvec4 details) {
    vec2 timeAndRadius = unpackHalf2x16(details.z);
    return ContactRecord(
        uintBitsToFloat(state), unpackSnorm2x16(details.x), float(details.y),
        timeAndRadius[0], timeAndRadius[1], unpackHalf2x16(details.w));
}

#endif
