package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/pkg/textfile"
)

var _ = command[decideCmd]("decide", "Answer one turn, and print the response as JSON.")

type decideCmd struct {
	Request  string  `arg:"" help:"A DecideRequest as JSON, or - for standard input."`
	Doctrine string  `help:"How to play, in place of the request's doctrine: ${doctrines}." placeholder:"NAME|FILE"`
	Seed     *uint64 `help:"In place of the request's seed." placeholder:"N"`
	JSON     bool    `help:"Print one line, without indentation."`
	meshFlags
}

func (c *decideCmd) Run(ctx context.Context, std *streams) error {
	request, err := c.read(std)
	if err != nil {
		return err
	}
	gateway, release, err := c.connect(ctx, std)
	if err != nil {
		return err
	}
	defer release()
	response, err := gateway.Decide(ctx, request)
	if err != nil {
		return fmt.Errorf("%s: %s", c.Request, status.Convert(err).Message())
	}
	return printMessage(std.out, response, c.JSON)
}

func printMessage(out io.Writer, message proto.Message, oneLine bool) error {
	raw, err := protojson.Marshal(message)
	if err != nil {
		return err
	}
	var text bytes.Buffer // protojson's own spacing varies on purpose
	if oneLine {
		err = json.Compact(&text, raw)
	} else {
		err = json.Indent(&text, raw, "", "  ")
	}
	if err == nil {
		_, err = fmt.Fprintln(out, &text)
	}
	return err
}

// read gives the request, with the flags in place of its own choices.
func (c *decideCmd) read(std *streams) (request *api.DecideRequest, err error) {
	var text string
	if c.Request == "-" {
		text, err = textfile.Decode(std.in)
	} else {
		text, err = textfile.Read(c.Request)
	}
	if err != nil {
		return nil, err
	}
	request = new(api.DecideRequest)
	if err := mesh.DecodeJSON([]byte(text), request); err != nil {
		return nil, fmt.Errorf("%s: %w", c.Request, err)
	}
	if c.Doctrine != "" && request.GetMatch() != nil {
		doctrine, err := games.LoadDoctrine(c.Doctrine)
		if err != nil {
			return nil, err
		}
		request.Match.Doctrine = doctrine.Spec
	}
	if turn := request.GetTurn(); turn != nil {
		turn.Seed = *cmp.Or(c.Seed, &turn.Seed)
		turn.Budget, err = c.over(cmp.Or(turn.GetBudget(), new(api.Budget)))
	}
	return request, err
}
