package grade

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/brume-engine/brume/internal/files"
)

// cubeParser parses the .cube files of Adobe and of DaVinci Resolve.
type cubeParser struct {
	lut          LUT
	seenKeywords map[string]bool
	domain       table // holds DOMAIN_MIN and DOMAIN_MAX, which apply to the first table
	hasRows      bool
}

func parseCube(name string, file io.Reader) (*LUT, error) {
	p := cubeParser{
		lut:          LUT{shaper: newUnitTable(0), cube: newUnitTable(0)},
		seenKeywords: map[string]bool{},
		domain:       newUnitTable(0),
	}
	lines := bufio.NewScanner(files.NewUTF8Reader(file))
	lines.Split(scanAnyLines)
	lineNumber := 0
	for lines.Scan() {
		lineNumber++
		if err := p.parseLine(lines.Text()); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, lineNumber, err)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, lineNumber+1, err)
	}
	if p.expectedRowCount() == 0 {
		return nil, fmt.Errorf("%s:%d: %w", name, max(lineNumber, 1), errNoSize)
	}
	if rowCount := len(p.lut.shaper.entries) + len(p.lut.cube.entries); rowCount < p.expectedRowCount() {
		const format = "%s:%d: the file ends after %d rows, expected %d"
		return nil, fmt.Errorf(format, name, lineNumber, rowCount, p.expectedRowCount())
	}
	return &p.lut, nil
}

var errNoSize = errors.New("expected LUT_3D_SIZE or LUT_1D_SIZE, followed by the rows")

// scanAnyLines is [bufio.ScanLines] that also ends a line at a lone CR, as the format allows.
func scanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (p *cubeParser) expectedRowCount() int {
	return p.lut.shaper.size + p.lut.cube.size*p.lut.cube.size*p.lut.cube.size
}

func (p *cubeParser) parseLine(line string) error {
	text, _, _ := strings.Cut(line, "#")
	tokens := strings.Fields(text)
	if len(tokens) == 0 {
		return nil
	}
	if strings.ContainsRune("0123456789+-.", rune(tokens[0][0])) {
		return p.parseRow(tokens)
	}
	keyword := strings.ToUpper(tokens[0])
	if p.seenKeywords[keyword] {
		return fmt.Errorf("%s is given twice", keyword)
	}
	p.seenKeywords[keyword] = true
	if keyword == "TITLE" {
		title := strings.TrimSpace(line)[len(tokens[0]):] // from line, since a title may contain "#"
		p.lut.Title = strings.Trim(strings.TrimSpace(title), `"`)
		return nil
	}
	if err := p.parseKeyword(keyword, tokens[1:]); err != nil {
		return fmt.Errorf("%.40s %w", keyword, err)
	}
	if p.hasRows {
		return fmt.Errorf("%s must come before the rows", keyword)
	}
	return nil
}

func (p *cubeParser) parseKeyword(keyword string, tokens []string) error {
	switch keyword {
	case "LUT_1D_SIZE":
		return parseSize(&p.lut.shaper.size, tokens, maxShaperSize)
	case "LUT_3D_SIZE":
		return parseSize(&p.lut.cube.size, tokens, MaxSize)
	case "DOMAIN_MIN":
		return parseNumbers(p.domain.domainMin[:], tokens)
	case "DOMAIN_MAX":
		return parseNumbers(p.domain.domainMax[:], tokens)
	case "LUT_1D_INPUT_RANGE":
		return p.lut.shaper.parseInputRange(tokens)
	case "LUT_3D_INPUT_RANGE":
		return p.lut.cube.parseInputRange(tokens)
	case "LUT_IN_VIDEO_RANGE", "LUT_OUT_VIDEO_RANGE":
		return errors.New("is not supported: export the LUT for full range")
	}
	return errors.New("is not a keyword of .cube files")
}

func parseSize(size *int, tokens []string, maxSize int) error {
	text := strings.Join(tokens, " ")
	value, err := strconv.Atoi(text)
	if err != nil || value < 2 || value > maxSize {
		return fmt.Errorf("is %.40q, expected an integer from 2 to %d", text, maxSize)
	}
	*size = value
	return nil
}

func parseNumbers(numbers []float32, tokens []string) error {
	if len(tokens) != len(numbers) {
		return fmt.Errorf("has %d numbers, expected %d", len(tokens), len(numbers))
	}
	for i, token := range tokens {
		value, err := strconv.ParseFloat(token, 32)
		if err != nil || !(value >= -maxFloat16 && value <= maxFloat16) {
			const format = "has %.40q, expected a number such as 0.25, from %d to %d"
			return fmt.Errorf(format, token, -maxFloat16, maxFloat16)
		}
		numbers[i] = float32(value)
	}
	return nil
}

func (t *table) parseInputRange(tokens []string) error {
	var bounds [2]float32
	err := parseNumbers(bounds[:], tokens)
	t.domainMin = RGB{bounds[0], bounds[0], bounds[0]}
	t.domainMax = RGB{bounds[1], bounds[1], bounds[1]}
	return err
}

// resolveDomains combines the DOMAIN and INPUT_RANGE keywords, which all precede the first row.
func (p *cubeParser) resolveDomains() error {
	first := &p.lut.cube
	hasInputRange := p.seenKeywords["LUT_3D_INPUT_RANGE"]
	if p.lut.shaper.size > 0 {
		first = &p.lut.shaper
		hasInputRange = p.seenKeywords["LUT_1D_INPUT_RANGE"]
	}
	if p.seenKeywords["DOMAIN_MIN"] || p.seenKeywords["DOMAIN_MAX"] {
		if hasInputRange && (first.domainMin != p.domain.domainMin || first.domainMax != p.domain.domainMax) {
			return fmt.Errorf("DOMAIN is %v to %v, but INPUT_RANGE is %v to %v",
				p.domain.domainMin, p.domain.domainMax, first.domainMin, first.domainMax)
		}
		first.domainMin, first.domainMax = p.domain.domainMin, p.domain.domainMax
	}
	for _, t := range [...]*table{&p.lut.shaper, &p.lut.cube} {
		for channel := range t.domainMin {
			if t.domainMax[channel]-t.domainMin[channel] < 1e-6 {
				return fmt.Errorf("the domain is %v to %v, expected each channel to increase", t.domainMin, t.domainMax)
			}
		}
	}
	return nil
}

func (p *cubeParser) parseRow(tokens []string) error {
	var entry RGB
	if err := parseNumbers(entry[:], tokens); err != nil {
		return fmt.Errorf("the row %w", err)
	}
	if !p.hasRows {
		p.hasRows = true
		if err := p.resolveDomains(); err != nil {
			return err
		}
	}
	shaper, cube := &p.lut.shaper, &p.lut.cube
	switch rowCount := p.expectedRowCount(); {
	case rowCount == 0:
		return errNoSize
	case len(shaper.entries) < shaper.size:
		shaper.entries = append(shaper.entries, entry)
	case shaper.size+len(cube.entries) < rowCount:
		cube.entries = append(cube.entries, entry)
	default:
		return fmt.Errorf("this is row %d, expected only %d", rowCount+1, rowCount)
	}
	return nil
}
