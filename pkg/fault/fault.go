// Package fault describes bad input: which field is wrong, and how to fix it.
package fault

import (
	"errors"
	"fmt"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// Error is a mistake in one field of a request or file.
type Error struct {
	Field   string // a path such as "units[3].x"
	Problem string // what is wrong and what to do
}

// At reports a mistake in a field.
func At(field, format string, args ...any) error {
	return &Error{Field: field, Problem: fmt.Sprintf(format, args...)}
}

// In places err inside an enclosing field. It passes nil through.
func In(parent string, err error) error {
	if err == nil {
		return nil
	}
	inner, ok := errors.AsType[*Error](err)
	if !ok {
		return &Error{Field: parent, Problem: err.Error()}
	}
	return &Error{Field: parent + "." + inner.Field, Problem: inner.Problem}
}

// InItem places err inside one item of a list. It passes nil through.
func InItem(list string, index int, err error) error {
	if err == nil {
		return nil
	}
	return In(fmt.Sprintf("%s[%d]", list, index), err)
}

// Range checks that a field lies from low to high. It refuses NaN.
func Range[N ~int | ~int32 | ~int64 | ~float64](field string, value, low, high N) error {
	if value >= low && value <= high {
		return nil
	}
	return At(field, "%v is out of range; use %v to %v", value, low, high)
}

// AtMost checks the length of a list.
func AtMost(field string, length, limit int) error {
	if length <= limit {
		return nil
	}
	return At(field, "%d is too many; the limit is %d", length, limit)
}

func (e *Error) Error() string { return e.Field + ": " + e.Problem }

// GRPCStatus makes the error an InvalidArgument that programs can branch on.
func (e *Error) GRPCStatus() *status.Status {
	plain := status.New(codes.InvalidArgument, e.Error())
	detailed, err := plain.WithDetails(&errdetails.BadRequest{
		FieldViolations: []*errdetails.BadRequest_FieldViolation{{Field: e.Field, Description: e.Problem}},
	})
	if err != nil {
		return plain
	}
	return detailed
}
