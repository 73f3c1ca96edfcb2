package driver

import (
	"time"
	"unsafe"

	"github.com/brume-engine/brume/internal/vk"
)

// PassTimeReceiver receives the GPU times of a completed submission: one call of Reset, then Add for each pass.
type PassTimeReceiver interface {
	Reset()
	Add(passName string, duration time.Duration)
}

// passTimer writes a timestamp at the start of a submission and at the end of each pass.
type passTimer struct {
	queryPool  vk.QueryPool
	timestamps []uint64 // one for each query in queryPool
	passNames  []string
	receiver   PassTimeReceiver // nil if the submission is not timed
}

// StartTiming times the passes that follow, of which there may be at most maxPassCount. [Device.Wait] later passes
// the times to receiver. It does nothing on a device without timestamps.
func (c *CommandBuffer) StartTiming(maxPassCount int, receiver PassTimeReceiver) {
	d := c.device
	t := &c.timer
	if d.physical.timestampBits == 0 {
		return
	}
	if len(t.timestamps) <= maxPassCount && !c.checkError(c.resizeQueryPool(2*maxPassCount+32)) {
		return
	}
	t.passNames = t.passNames[:0]
	t.receiver = receiver
	d.vk.CmdResetQueryPool(c.handle, t.queryPool, 0, uint32(maxPassCount+1))
	c.writeTimestamp()
}

func (c *CommandBuffer) resizeQueryPool(queryCount int) error {
	d := c.device
	t := &c.timer
	d.vk.DestroyQueryPool(d.handle, t.queryPool)
	t.queryPool = 0
	t.timestamps = nil
	info := vk.QueryPoolCreateInfo{QueryType: vk.QUERY_TYPE_TIMESTAMP, QueryCount: uint32(queryCount)}
	result := d.vk.CreateQueryPool(d.handle, info.Ref(), &t.queryPool)
	if err := d.checkResult(result, "create a timestamp query pool"); err != nil {
		return err
	}
	t.timestamps = make([]uint64, queryCount)
	return nil
}

func (c *CommandBuffer) writeTimestamp() {
	queryIndex := uint32(len(c.timer.passNames))
	c.device.vk.CmdWriteTimestamp2(c.handle, vk.PIPELINE_STAGE_2_ALL_COMMANDS_BIT, c.timer.queryPool, queryIndex)
}

// BeginPass begins a group of commands that is timed, and labeled for frame debuggers.
func (c *CommandBuffer) BeginPass(name string) {
	if c.timer.receiver != nil {
		c.timer.passNames = append(c.timer.passNames, name)
	}
	if c.device.instance.hasDebugUtils {
		args := &c.args
		args.labelText = append(args.labelText[:0], name...)
		args.labelText = append(args.labelText, 0)
		args.label = vk.DebugUtilsLabelEXT{PLabelName: &args.labelText[0]}.Typed()
		c.device.vk.CmdBeginDebugUtilsLabelEXT(c.handle, &args.label)
	}
}

// EndPass ends the group that [CommandBuffer.BeginPass] began.
func (c *CommandBuffer) EndPass() {
	if c.device.instance.hasDebugUtils {
		c.device.vk.CmdEndDebugUtilsLabelEXT(c.handle)
	}
	if c.timer.receiver != nil {
		c.writeTimestamp()
	}
}

// reportPassTimes sends the times of the completed submission to its receiver. If the query fails, there are none.
func (c *CommandBuffer) reportPassTimes() {
	d := c.device
	t := &c.timer
	if t.receiver == nil {
		return
	}
	t.receiver.Reset()
	const stride = 8
	queryCount := len(t.passNames) + 1
	result := d.vk.GetQueryPoolResults(d.handle, t.queryPool, 0, uint32(queryCount),
		uintptr(stride*queryCount), unsafe.Pointer(&t.timestamps[0]), stride, vk.QUERY_RESULT_64_BIT)
	if result != vk.SUCCESS {
		return
	}
	unusedBits := 64 - d.physical.timestampBits
	for i, name := range t.passNames {
		// Sign-extending the difference keeps it correct when the counter wraps around.
		tickCount := max(int64(t.timestamps[i+1]-t.timestamps[i])<<unusedBits>>unusedBits, 0)
		t.receiver.Add(name, time.Duration(float64(tickCount)*float64(d.physical.timestampPeriod)))
	}
}
