// Package robustness tests the whole engine under adverse conditions: invalid calls, random call sequences with
// extreme values, allocation failures, device loss, and long runs. It contains only tests.
package robustness
