//go:build linux

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
)

// make test-clients generates and builds what this runs.
func TestClients(t *testing.T) {
	tools, root := os.Getenv("TURNMESH_GRPC"), fixture.Root(t)
	if tools == "" {
		t.Skip("run make test-clients")
	}
	address := serve(t, nil).Address

	want := shell(t, root, "go run ./examples/embedded examples/duel/game.yaml").finish(t)
	if !strings.Contains(want, " strikes ") || !strings.Contains(want, " wins on turn ") {
		t.Errorf("the Go example played no whole match:\n%s", want)
	}
	for _, example := range []string{"node examples/typescript/build/duel.js", "python examples/python/duel.py"} {
		if got := shell(t, root, example+" examples/duel/game.yaml "+address, tools).finish(t); got != want {
			t.Errorf("%s played:\n%s\nbut the Go example:\n%s", example, got, want)
		}
	}

	for file, stub := range map[string]string{"csharp/gen/GatewayGrpc.cs": "class GatewayServiceClient", "cpp/gen/turnmesh/v1/gateway.grpc.pb.h": "class GatewayService"} {
		if text := must(os.ReadFile(filepath.Join(root, "dist", file)))(t); !strings.Contains(string(text), stub) {
			t.Errorf("%s has no %s", file, stub)
		}
	}

	const usual = "127.0.0.1:7400"
	ran := map[string]int{}
	for _, page := range []string{"api.md", "clients.md"} {
		text := must(os.ReadFile(filepath.Join(root, "docs", page)))(t)
		for _, line := range regexp.MustCompile(`(?m)^(grpcurl|curl) .*`+regexp.QuoteMeta(usual)+`.*`).FindAllStringSubmatch(string(text), -1) {
			if got := shell(t, root, strings.Replace(line[0], usual, address, 1), tools).finish(t); !strings.Contains(got, `"orders"`) && !strings.Contains(got, `"win"`) {
				t.Errorf("%s printed:\n%s", line[0], got)
			}
			ran[line[1]]++
		}
	}
	if len(ran) != 2 {
		t.Errorf("want lines for both grpcurl and curl, and found %v", ran)
	}
}

func TestInstall(t *testing.T) {
	if os.Getenv("TURNMESH_INSTALL") == "" {
		t.Skip("run make test-install")
	}
	t.Setenv("ROOT", fixture.Root(t))
	for name, script := range map[string]string{
		"from an archive": `
			DIST="$PWD" "$ROOT/tools/dist" linux/` + runtime.GOARCH + `
			tar -xzf turnmesh-linux-*.tar.gz --strip-components 1
			grep -q google.golang.org/grpc THIRD-PARTY.txt
			./turnmesh check examples/tactics/game.yaml`,
		// A repository of its own, since the checkout may be shallow or have changes.
		"from a git URL": `
			export GIT_CONFIG_GLOBAL=/dev/null GIT_ALLOW_PROTOCOL=file
			git init -q --bare repo
			git --git-dir repo --work-tree "$ROOT" add --all
			git --git-dir repo --work-tree "$ROOT" -c user.name=test -c user.email=test@example.com commit -qm test
			GOBIN="$PWD" GOPRIVATE=github.com/turnmesh GIT_CONFIG_COUNT=1 \
			GIT_CONFIG_KEY_0="url.file://$PWD/repo.insteadOf" GIT_CONFIG_VALUE_0=https://github.com/turnmesh/turnmesh \
			go install "github.com/turnmesh/turnmesh/cmd/turnmesh@$(git --git-dir repo rev-parse HEAD)"`,
	} {
		t.Run(name, func(t *testing.T) {
			if out := shell(t, t.TempDir(), script+"\n./turnmesh play --turns 20 --json").finish(t); !strings.Contains(out, `"turns":20`) {
				t.Errorf("it played no game:\n%s", out)
			}
		})
	}
}
