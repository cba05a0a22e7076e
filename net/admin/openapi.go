package admin

import (
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// endpoint is a route as it was added, with the types of its body and of its answer.
type endpoint struct {
	pattern string
	in, out reflect.Type
}

// object is a part of the OpenAPI description.
type object = map[string]any

var (
	pathParameter = regexp.MustCompile(`\{(\w+)\}`)

	// specialSchemas has the types whose JSON does not follow from their fields.
	specialSchemas = map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[[]byte]():          {Type: "string", ContentEncoding: "base64"},
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[json.RawMessage](): {Description: "Any JSON, as the game defines it."},
		reflect.TypeFor[response]():        {Description: "Any JSON, as the game defines it."},
	}
)

// openAPI describes the API in OpenAPI 3.1. It is made from the routes that are served, and from their types.
func (a *router) openAPI(*http.Request, nothing) (object, error) {
	paths := map[string]object{
		"/metrics": {"get": plainOperation(descriptions[metricsPattern], "text/plain")},
	}
	for _, e := range a.endpoints {
		method, path, _ := strings.Cut(e.pattern, " ")
		operation, err := e.operation()
		if err != nil {
			return nil, refuse(http.StatusInternalServerError, "%s cannot be described: %v", e.pattern, err)
		}
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = operation
	}
	return object{
		"openapi": "3.1.0",
		"info": object{
			"title": "Tickhold admin API", "version": "1",
			"description": "An operation's security lists the scope that a named token needs. The admin token has all.",
		},
		"paths": paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"parameters": object{"key": object{
				"name": keyHeader, "in": "header", "schema": object{"type": "string", "pattern": validKey.String()},
				"description": "A repeat with the same key does nothing, and gets the first answer.",
			}},
			"responses": object{"refusal": answerWith(refusalMeanings, object{
				"type": "object", "properties": object{"error": object{"type": "string"}},
			})},
		},
	}, nil
}

const refusalMeanings = "400: a bad request. 401: no valid token. 403: a scope is lacking. 404: no such thing. " +
	"409: the wrong state. 422: the key was used for another request. 429: too many keys. " +
	"500: it has failed for good. 503: send it again, with the same key."

func answerWith(meaning string, schema any) object {
	return object{"description": meaning, "content": object{"application/json": object{"schema": schema}}}
}

// plainOperation has no parameters and no body, and answers with a type of media.
func plainOperation(d description, media string) object {
	scopes, tag := []string{d.scope}, d.scope
	switch d.scope {
	case noScope:
		scopes, tag = []string{adminCaller}, adminCaller
	case anyScope:
		scopes = []string{}
	}
	return object{
		"operationId": d.id, "summary": d.summary, "tags": []string{tag}, "security": []object{{"token": scopes}},
		"responses": object{
			"200":     object{"description": "Done.", "content": object{media: object{}}},
			"default": object{"$ref": "#/components/responses/refusal"},
		},
	}
}

func (e endpoint) operation() (object, error) {
	d, described := descriptions[e.pattern]
	if !described {
		return nil, errors.New("it has no description")
	}
	operation := plainOperation(d, "application/json")
	out, err := schemaOf(e.out)
	if err != nil {
		return nil, err
	}
	adjustForAnswer(out)
	answers := operation["responses"].(object)
	answers["200"] = answerWith("Done.", out)
	if d.scope == scopeGame {
		answers["201"] = answers["200"]
	}
	if strings.HasPrefix(e.pattern, onName) && d.scope == scopeGame {
		pending, _ := schemaOf(reflect.TypeFor[Pending]()) // it has one plain field
		answers["202"] = answerWith("It is saved, and runs at the next login. A repeat then gets its answer.", pending)
	}
	operation["parameters"] = e.parameters(d)
	if e.reads() || e.in == reflect.TypeFor[nothing]() {
		return operation, nil
	}
	in, err := schemaOf(e.in)
	if err != nil {
		return nil, err
	}
	in.Required = strings.Fields(d.needs)
	operation["requestBody"] = object{
		"required": d.needs != "", "content": object{"application/json": object{"schema": in}},
	}
	return operation, nil
}

func (e endpoint) reads() bool { return strings.HasPrefix(e.pattern, http.MethodGet) }

func (e endpoint) parameters(d description) []object {
	all, text := []object{}, object{"type": "string"}
	for _, match := range pathParameter.FindAllStringSubmatch(e.pattern, -1) {
		all = append(all, object{"name": match[1], "in": "path", "required": true, "schema": text})
	}
	if !e.reads() {
		return append(all, object{"$ref": "#/components/parameters/key"})
	}
	for name := range strings.FieldsSeq(d.needs) {
		all = append(all, object{"name": name, "in": "query", "schema": text})
	}
	return all
}

func schemaOf(t reflect.Type) (*jsonschema.Schema, error) {
	return jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: specialSchemas})
}

// adjustForAnswer allows more fields, so that a client that is generated today takes the answers of a later version.
func adjustForAnswer(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Not != nil {
		s.AdditionalProperties = nil
	}
	slices.Sort(s.Required)
	s.Required = slices.Compact(s.Required) // a field that hides an embedded one is listed twice
	adjustForAnswer(s.Items)
	adjustForAnswer(s.AdditionalProperties)
	for _, property := range s.Properties {
		adjustForAnswer(property)
	}
}
