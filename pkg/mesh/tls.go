package mesh

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/turnmesh/turnmesh/pkg/textfile"
)

// ServerTLS serves with a certificate and its key, from PEM files. Given a client authority, it
// lets in only callers with a certificate from that authority.
func ServerTLS(certFile, keyFile, clientCAFile string) (*tls.Config, error) {
	current, err := followKeyPair(certFile, keyFile)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return current(), nil },
	}
	if clientCAFile != "" {
		config.ClientAuth = tls.RequireAndVerifyClientCert
		config.ClientCAs, err = readAuthority(clientCAFile)
	}
	return config, err
}

// ClientTLS trusts the authority in a PEM file, or else the system's. Given a certificate and key, it presents them.
func ClientTLS(caFile, certFile, keyFile string) (config *tls.Config, err error) {
	config = &tls.Config{MinVersion: tls.VersionTLS12}
	if caFile != "" {
		if config.RootCAs, err = readAuthority(caFile); err != nil {
			return nil, err
		}
	}
	if certFile != "" || keyFile != "" {
		current, err := followKeyPair(certFile, keyFile)
		if err != nil {
			return nil, err
		}
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return current(), nil }
	}
	return config, nil
}

// followKeyPair reads the files again for each handshake, so that a renewal needs no restart.
// While they are half written, the last good pair is used.
func followKeyPair(certFile, keyFile string) (func() *tls.Certificate, error) {
	if certFile == "" || keyFile == "" {
		return nil, errors.New("TLS needs both a certificate and its key")
	}
	var last atomic.Pointer[tls.Certificate]
	load := func() error {
		cert, certErr := textfile.Read(certFile)
		key, keyErr := textfile.Read(keyFile)
		if err := errors.Join(certErr, keyErr); err != nil {
			return err
		}
		pair, err := tls.X509KeyPair([]byte(cert), []byte(key))
		if err != nil {
			return fmt.Errorf("%s and %s: %w", certFile, keyFile, err)
		}
		last.Store(&pair)
		return nil
	}
	return func() *tls.Certificate {
		_ = load()
		return last.Load()
	}, load()
}

func readAuthority(path string) (*x509.CertPool, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM([]byte(text)) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return pool, nil
}
