// Package doctrine lists the ways of playing: each engine's policies, what they need of a game, and
// their parameters. The policies' code is in the engines; this lets the gateway check a doctrine alone.
package doctrine

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

// The engines' names.
const (
	Planner = "planner"
	Pathing = "pathing"
	Battle  = "battle"
)

// Engines lists the engines.
var Engines = [...]string{Planner, Pathing, Battle}

// Policy describes one way for an engine to work.
type Policy struct {
	Engine, Name string
	// Params is a struct of float64s holding the defaults. A field's tag gives its name and range:
	// `param:"reach 1 100"`.
	Params any
	Needs  []Need
	// Auto ranks the policy for the auto doctrine, which takes the highest that fits. 0 is never taken.
	Auto int
}

// PlainParams is empty, for a policy that has nothing to set.
type PlainParams struct{}

// Need is something that a game must have.
type Need struct {
	What string // completes "it needs ..."
	Met  func(r *rules.Rules) bool
}

// Param describes one parameter.
type Param struct {
	Name               string
	Default, Low, High float64
}

var policies []*Policy

// register adds a policy to the list. Each policy's file calls it once.
func register(p Policy) *Policy {
	policies = append(policies, &p)
	return &p
}

// Policies lists an engine's policies.
func Policies(engine string) []*Policy {
	return slices.DeleteFunc(slices.Clone(policies), func(p *Policy) bool { return p.Engine != engine })
}

// Lookup finds an engine's policy by name.
func Lookup(engine, name string) (*Policy, error) {
	var names []string
	for _, p := range Policies(engine) {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return nil, fault.At("name", "%.60q is not a %s policy; use one of %q", name, engine, names)
}

// Fits says what a game lacks for the policy, or gives nil.
func (p *Policy) Fits(r *rules.Rules) error {
	var missing []string
	for _, need := range p.Needs {
		if !need.Met(r) {
			missing = append(missing, need.What)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("policy %q needs %s, which these rules lack; choose another doctrine", p.Name, strings.Join(missing, " and "))
	}
	return nil
}

// Describe lists the policy's parameters, in the order of their fields.
func (p *Policy) Describe() []Param {
	var params []Param
	for field, value := range reflect.ValueOf(p.Params).Fields() {
		tag := strings.Fields(field.Tag.Get("param"))
		low, _ := strconv.ParseFloat(tag[1], 64)
		high, _ := strconv.ParseFloat(tag[2], 64)
		params = append(params, Param{tag[0], value.Float(), low, high})
	}
	return params
}

// With gives a pointer to a copy of Params with some values changed.
func (p *Policy) With(changes map[string]float64) (any, error) {
	params := p.Describe()
	filled := reflect.New(reflect.TypeOf(p.Params))
	filled.Elem().Set(reflect.ValueOf(p.Params))
	for name, value := range changes {
		i := slices.IndexFunc(params, func(param Param) bool { return param.Name == name })
		if i < 0 {
			names := make([]string, len(params))
			for j, param := range params {
				names[j] = param.Name
			}
			return nil, fault.At("params", "policy %q has no parameter %.60q; use one of %q", p.Name, name, names)
		}
		if err := fault.Range("params."+name, value, params[i].Low, params[i].High); err != nil {
			return nil, err
		}
		filled.Elem().Field(i).SetFloat(value)
	}
	return filled.Interface(), nil
}
