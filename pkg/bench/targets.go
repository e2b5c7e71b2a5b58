package bench

import "slices"

// Target is a limit, and the worst figure that a run measured against it.
type Target struct {
	Name  string  `json:"name"`
	Limit float64 `json:"limit"`
	Worst float64 `json:"worst"`
	Row   string  `json:"row"` // where the worst figure is from
	Met   bool    `json:"met"`
}

// rule is how a target is measured: as a figure of some rows, over that of the row that each is compared with.
type rule struct {
	name    string
	limit   float64
	atLeast bool
	figure  func(Row) float64
	// against names the row to divide by, or the row itself if its figure stands alone. It gives false for rows that are not judged.
	against func(Name) (Name, bool)
}

func median(r Row) float64 { return r.Median }

// insteadOf compares a feature with another, through one interface and at some sizes.
func insteadOf(feature, other, through string, at ...string) func(Name) (Name, bool) {
	return func(n Name) (Name, bool) {
		return Name{other, n.Input, n.Size, n.Through}, n.Feature == feature && n.Through == through && slices.Contains(at, n.Size)
	}
}

func aTenth(n Name) (Name, bool) {
	if n.Size != tenfold || n.Through != playInside || n.Feature != "turn" && n.Feature != "think" {
		return n, false
	}
	if n.Size = usual; !gameNamed(n.Input).tiles {
		n.Size = small
	}
	return n, true
}

func through(pairs map[string]string) func(Name) (Name, bool) {
	return func(n Name) (_ Name, judged bool) {
		n.Through, judged = pairs[n.Through]
		return n, judged
	}
}

var targetRules = []rule{
	{"The mesh's own cost over empty calls, four processes", 2, false, median, insteadOf("mesh", "empty", playFour, small, usual)},
	{"The mesh's own cost, four processes, x10", 2, false, median, insteadOf("mesh", "empty", playFour, tenfold)},
	{"The mesh's own cost, one process", 2, false, median, insteadOf("mesh", "empty", playInside, sizes...)},
	{"A traced turn over a plain one, four processes", 1.2, false, median, insteadOf("trace", "turn", playFour, sizes...)},
	{"A traced turn over a plain one, one process", 1.2, false, median, insteadOf("trace", "turn", playInside, sizes...)},
	{"Ten times the cells and units: time", 12, false, median, aTenth},
	{"Ten times the cells and units: memory", 12, false, func(r Row) float64 { return r.Allocated }, aTenth},
	{"Decide over Play", 1.5, false, median, through(map[string]string{decideInside: playInside, decideFour: playFour})},
	{"A command's start, in ms", 50, false, median, func(n Name) (Name, bool) { return n, n.Feature == "start" }},
	{"Iterations on two cores over one, at least", 1.7, true, func(r Row) float64 { return r.Iterations }, through(map[string]string{twoCores: oneCore})},
}

// compared reports whether some target divides one of two rows by the other.
func compared(a, b Name) bool {
	return slices.ContainsFunc(targetRules, func(r rule) bool {
		belowA, judgesA := r.against(a)
		belowB, judgesB := r.against(b)
		return judgesA && belowA == b || judgesB && belowB == a
	})
}

// judge gives the targets for which there are rows.
func judge(rows []Row) []Target {
	byName := map[Name]Row{}
	for _, row := range rows {
		byName[row.Name] = row
	}
	targets := []Target{}
	for _, r := range targetRules {
		t := Target{Name: r.name, Limit: r.limit}
		for _, row := range rows {
			other, judged := r.against(row.Name)
			if !judged || r.figure(byName[other]) == 0 {
				continue
			}
			figure := r.figure(row)
			if other != row.Name {
				figure /= r.figure(byName[other])
			}
			if growth := row.Units / byName[other].Units; row.Size != other.Size && growth < 10 {
				figure *= 10 / growth // the larger match has lost more units as it was played on
			}
			if t.Row == "" || r.atLeast == (figure < t.Worst) {
				t.Worst, t.Row = figure, row.String()
			}
		}
		if t.Met = t.Worst == t.Limit || r.atLeast == (t.Worst > t.Limit); t.Row != "" {
			targets = append(targets, t)
		}
	}
	return targets
}
