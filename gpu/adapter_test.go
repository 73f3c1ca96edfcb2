package gpu

import (
	"errors"
	"strings"
	"testing"
)

var testAdapters = []Adapter{
	{Index: 0, Name: "llvmpipe", Kind: Software},
	{Index: 1, Name: "Intel Iris", Kind: Integrated},
	{Index: 2, Name: "Radeon HD 7970", Kind: Discrete, UnusableReason: "only Vulkan 1.2", hasOldDriver: true},
	{Index: 3, Name: "GeForce RTX 2060", Kind: Discrete},
}

func TestChooseAdapterReturnsBestUsableMatch(t *testing.T) {
	for _, test := range []struct {
		adapters              []Adapter
		selector, environment string
		expectedIndex         int
	}{
		{testAdapters, "", "", 3},
		{testAdapters[:3], "", "", 1},
		{testAdapters[:1], "", "", 0},
		{testAdapters, "0", "", 0},
		{testAdapters, "IRIS", "", 1},
		{testAdapters, "", " llvm ", 0},
		{testAdapters, "1", "0", 1},
	} {
		t.Setenv("BRUME_DEVICE", test.environment)
		actual, err := ChooseAdapter(test.adapters, test.selector)
		if err != nil || actual.Index != test.expectedIndex {
			t.Errorf("%q with BRUME_DEVICE=%q: got index %d and error %v, expected index %d",
				test.selector, test.environment, actual.Index, err, test.expectedIndex)
		}
	}
}

func TestChooseAdapterExplainsFailure(t *testing.T) {
	t.Setenv("BRUME_DEVICE", "")
	_, err := ChooseAdapter(testAdapters[2:3], "")
	if !errors.Is(err, ErrOldDriver) || !strings.Contains(err.Error(), "only Vulkan 1.2") {
		t.Errorf("got %v, expected ErrOldDriver with the reason", err)
	}
	_, err = ChooseAdapter(testAdapters, "voodoo")
	if err == nil || !strings.Contains(err.Error(), "3: GeForce") {
		t.Errorf("got %v, expected a list of the adapters", err)
	}
	_, err = ChooseAdapter(nil, "")
	if !errors.Is(err, ErrNoDriver) {
		t.Errorf("got %v, expected ErrNoDriver", err)
	}
}
