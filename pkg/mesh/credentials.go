package mesh

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"
)

const (
	authorityYears   = 10
	certificateYears = 1
)

// Holder is a service that needs a certificate.
type Holder struct {
	Name   string   // of its files, NAME.crt and NAME.key
	Hosts  []string // the names and addresses by which it is called
	Client bool     // it also proves itself to the servers that it calls
}

// WriteCredentials fills a folder with an authority (ca.crt and ca.key), a bearer token (token), and a
// certificate for each holder. An authority and a token that are there are kept, so a second run renews.
func WriteCredentials(dir string, holders ...Holder) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	for name, content := range map[string]string{".gitignore": "*\n", "token": rand.Text() + "\n"} {
		if missing(in(name)) {
			if err := os.WriteFile(in(name), []byte(content), 0o600); err != nil {
				return err
			}
		}
	}
	if missing(in("ca.crt")) && missing(in("ca.key")) {
		template := newTemplate("turnmesh authority", authorityYears)
		template.IsCA, template.MaxPathLenZero, template.KeyUsage = true, true, x509.KeyUsageCertSign
		if err := issue(in("ca"), template, nil); err != nil {
			return err
		}
	}
	authority, err := tls.LoadX509KeyPair(in("ca.crt"), in("ca.key"))
	if err != nil {
		return fmt.Errorf("the authority in %s cannot be used: %w", dir, err)
	}
	for _, holder := range holders {
		if err := issue(in(holder.Name), holder.template(), &authority); err != nil {
			return fmt.Errorf("%s: %w", holder.Name, err)
		}
	}
	return nil
}

func missing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func newTemplate(name string, years int) *x509.Certificate {
	return &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageDigitalSignature,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(years, 0, 0), // clocks differ
	}
}

func (h Holder) template() *x509.Certificate {
	template := newTemplate("turnmesh "+h.Name, certificateYears)
	template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}
	if h.Client {
		template.ExtKeyUsage = append(template.ExtKeyUsage, x509.ExtKeyUsageClientAuth)
	}
	for _, host := range h.Hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	return template
}

// issue writes a new key and its certificate. With no authority, the key signs for itself.
func issue(stem string, template *x509.Certificate, authority *tls.Certificate) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	if authority == nil {
		authority = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	cert, certErr := x509.CreateCertificate(rand.Reader, template, authority.Leaf, key.Public(), authority.PrivateKey)
	encodedKey, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(certErr, keyErr); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(stem+".key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey}), 0o600),
		os.WriteFile(stem+".crt", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), 0o600),
	)
}
