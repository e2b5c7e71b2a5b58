package doctrine

import (
	"cmp"
	"maps"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

// Auto is the default doctrine: for each engine, the best policy that fits the rules.
const Auto = "auto"

// MaxIterations is the most that a search may be asked to run.
const MaxIterations = 1_000_000_000

// named holds the built-in doctrines. An engine that one leaves out is chosen as for auto.
var named = map[string]*api.Doctrine{Auto: {}}

// define adds a built-in doctrine.
func define(name string, d *api.Doctrine) *api.Doctrine {
	named[name] = d
	return d
}

// Names lists the built-in doctrines.
func Names() []string { return slices.Sorted(maps.Keys(named)) }

// Of gives a doctrine's entry for an engine.
func Of(d *api.Doctrine, engine string) *api.Policy {
	switch engine {
	case Planner:
		return d.GetPlanner()
	case Pathing:
		return d.GetPathing()
	}
	return d.GetBattle()
}

// Resolve checks a doctrine against a game and spells it out: each engine is off or has a named policy.
func Resolve(d *api.Doctrine, r *rules.Rules) (*api.Doctrine, error) {
	base, known := named[cmp.Or(d.GetBase(), Auto)]
	if !known {
		return nil, fault.At("base", "%.60q is not a built-in doctrine; use one of %q", d.GetBase(), Names())
	}
	var chosen [len(Engines)]*api.Policy
	fits := false
	for i, engine := range Engines {
		var err error
		if chosen[i], err = resolve(engine, d.GetBase(), Of(base, engine), Of(d, engine), r); err != nil {
			return nil, fault.In(engine, err)
		}
		fits = fits || !chosen[i].GetOff() || Of(d, engine).GetOff()
	}
	if !fits {
		return nil, fault.At("base", "no engine has a policy for these rules; docs/doctrines.md lists what each needs")
	}
	return &api.Doctrine{Planner: chosen[0], Pathing: chosen[1], Battle: chosen[2]}, nil
}

func resolve(engine, baseName string, base, changes *api.Policy, r *rules.Rules) (*api.Policy, error) {
	name := cmp.Or(changes.GetName(), base.GetName())
	if name == "" && !base.GetOff() {
		name = best(engine, r)
	}
	if name == "" && len(changes.GetParams()) > 0 && !changes.GetOff() {
		return nil, fault.At("params", "this engine is off for these rules; name a policy, or leave the parameters out")
	}
	if name == "" || changes.GetOff() {
		return &api.Policy{Off: true}, nil
	}
	policy, err := Lookup(engine, name)
	if err != nil {
		return nil, err
	}
	if err := policy.Fits(r); err != nil {
		return nil, err
	}
	chosen := &api.Policy{Name: name, Params: map[string]float64{}}
	if IsLevel(baseName) {
		chosen = policy.at(baseName)
	} else if name == base.GetName() {
		maps.Copy(chosen.Params, base.GetParams())
	}
	maps.Copy(chosen.Params, changes.GetParams())
	if changes != nil && changes.Iterations != nil {
		chosen.Iterations = new(changes.GetIterations())
	}
	_, err = policy.With(chosen.GetParams())
	return chosen, cmp.Or(err, fault.Range("iterations", chosen.GetIterations(), 0, MaxIterations))
}

func best(engine string, r *rules.Rules) (name string) {
	rank := 0
	for _, p := range Policies(engine) {
		if p.Auto > rank && p.Fits(r) == nil {
			name, rank = p.Name, p.Auto
		}
	}
	return name
}
