package heroes

import (
	"strings"
	"testing"
)

func TestMistakesInArmiesNameTheirCause(t *testing.T) {
	const sound = "armies:\n  - [[elf, 1]]\n  - [[ghost, 2]]\n"
	for text, want := range map[string]string{
		"```yaml\n" + sound + "```\n":                  "line 1: this is a Markdown fence",
		strings.ReplaceAll(sound, "  ", "\t"):          "line 2: this line is indented with a tab",
		strings.Replace(sound, ", 2", ",\u00a02", 1):   "line 3: this line has a no-break space",
		strings.Replace(sound, "[ghost, 2]", "elf", 1): "line 3: give a slot as [creature, count]",
	} {
		if _, err := ParseArmies(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
