using System;
using System.Collections.Generic;
using System.Linq;
using System.Net.Security;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using System.Text.RegularExpressions;

namespace Troupe.Transport
{
    /// <summary>Decides whether one handshake's certificate is trusted and has the right name.</summary>
    internal sealed class CertificateCheck
    {
        private const string ServerAuthentication = "1.3.6.1.5.5.7.3.1";

        private readonly X509Certificate2[] trusted;

        /// <param name="name">The host that the certificate must name.</param>
        /// <param name="trusted">The only certificates to trust, or null for the system's authorities.</param>
        public CertificateCheck(string name, X509Certificate2[] trusted)
        {
            Name = name;
            this.trusted = trusted;
        }

        public string Name { get; }

        /// <summary>Why the certificate was refused, or null.</summary>
        public string Failure { get; private set; }

        /// <exception cref="ArgumentException">The text has no certificate, or a broken one.</exception>
        public static X509Certificate2[] ParsePem(string pem)
        {
            MatchCollection blocks = Regex.Matches(pem, "-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----");
            if (blocks.Count == 0) throw new ArgumentException("the text has no certificate in PEM form");
            try
            {
                return blocks.Cast<Match>()
                    .Select(block => new X509Certificate2(Convert.FromBase64String(block.Groups[1].Value)))
                    .ToArray();
            }
            catch (Exception error) when (error is FormatException || error is CryptographicException)
            {
                throw new ArgumentException($"a certificate cannot be read: {error.Message}", error);
            }
        }

        /// <summary>The callback for <see cref="SslStream"/>.</summary>
        public bool Accepts(object sender, X509Certificate certificate, X509Chain presented, SslPolicyErrors errors)
        {
            Failure = certificate == null
                ? "the node has no certificate"
                : FindFailure(new X509Certificate2(certificate.GetRawCertData()), presented, errors);
            return Failure == null;
        }

        private static IEnumerable<X509Certificate2> CertificatesOf(X509Chain chain) =>
            chain.ChainElements.Cast<X509ChainElement>().Select(element => element.Certificate);

        // Mono reports only the first fault that it meets, so the name is checked here.
        private string FindFailure(X509Certificate2 leaf, X509Chain presented, SslPolicyErrors errors)
        {
            if (trusted == null && errors == SslPolicyErrors.None) return null;
            if (!CertificateNames.Cover(leaf, Name)) return $"the certificate is not for {Name}";
            if (DateTime.Now < leaf.NotBefore || DateTime.Now > leaf.NotAfter)
            {
                return "the certificate has expired, or is not valid yet";
            }
            if (trusted == null)
            {
                // Mono may stop at a name that it cannot match, before it checks the signatures. So this error does not
                // prove that the chain is trusted.
                return errors == SslPolicyErrors.RemoteCertificateNameMismatch
                    ? $"this platform cannot check a certificate for {Name}: dial a host name, or set CertificateName"
                    : "the certificate is not from an authority that the system trusts";
            }
            try
            {
                if (IsTrusted(leaf) || HasTrustedRoot(leaf, presented)) return null;
                return "the certificate is not from one of the TrustedCertificates";
            }
            catch (Exception error) when (error is CryptographicException || error is NotSupportedException)
            {
                return $"the authority cannot be checked, and on Mono it needs an RSA key: {error.Message}";
            }
        }

        private bool IsTrusted(X509Certificate2 certificate) =>
            trusted.Any(candidate => candidate.RawData.SequenceEqual(certificate.RawData));

        // .NET Standard 2.1 has no way to add a trusted root. So the only error allowed in the chain is an unknown
        // root, and that root must be one of ours.
        private bool HasTrustedRoot(X509Certificate2 leaf, X509Chain presented)
        {
            using (var chain = new X509Chain())
            {
                chain.ChainPolicy.RevocationMode = X509RevocationMode.NoCheck;
                chain.ChainPolicy.ApplicationPolicy.Add(new Oid(ServerAuthentication));
                chain.ChainPolicy.ExtraStore.AddRange(trusted);
                if (presented != null)
                {
                    chain.ChainPolicy.ExtraStore.AddRange(presented.ChainPolicy.ExtraStore);
                    chain.ChainPolicy.ExtraStore.AddRange(CertificatesOf(presented).ToArray());
                }
                chain.Build(leaf);
                return chain.ChainStatus.All(fault => (fault.Status & ~X509ChainStatusFlags.UntrustedRoot) == 0)
                    && chain.ChainElements.Count > 1
                    && IsTrusted(CertificatesOf(chain).Last());
            }
        }
    }
}
