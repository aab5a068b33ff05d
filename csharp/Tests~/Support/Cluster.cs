using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;

namespace Troupe.Tests
{
    /// <summary>One node of a test's cluster.</summary>
    internal sealed class Node
    {
        public Node(string name, int port, Child process)
        {
            Name = name;
            Port = port;
            Process = process;
        }

        public string Name { get; }

        public int Port { get; }

        public Child Process { get; }

        public string Url(string scheme = "tcp") => $"{scheme}://127.0.0.1:{(scheme[0] == 'w' ? Port + 1 : Port)}";

        public void Kill() => Process.Kill();
    }

    /// <summary>Real nodes on loopback, with a database of their own.</summary>
    internal sealed class Cluster : IDisposable
    {
        // Rooms stay where a test puts them, and a crowded test machine turns nobody away.
        private static readonly string[] Calmly = { "--guests", "--no-rebalance", "--busy-percent", "100", "--loops", "1" };
        private static int lastPort = 10000;

        private readonly List<Node> nodes = new List<Node>();
        private readonly List<Child> children = new List<Child>();
        private readonly string program;
        private string[] options;

        private Cluster(string program)
        {
            this.program = program;
            Data = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), "troupe-csharp-" + Guid.NewGuid())).FullName;
        }

        /// <summary>The nodes' data folder, which is deleted with the cluster.</summary>
        public string Data { get; }

        /// <summary>Who has signed the certificate of a cluster with TLS.</summary>
        public Authority Authority { get; private set; }

        public Node this[int index] => nodes[index];

        public static Cluster Start(int size, params string[] options) => StartProgram(Child.Troupe, size, options);

        /// <summary>For a game's own program.</summary>
        public static Cluster StartProgram(string program, int size, params string[] options) =>
            new Cluster(program).Grow(size, _ => options);

        /// <summary>Both client ports speak TLS, with a certificate for 127.0.0.1 and localhost. It skips the test where the runtime has no TLS.</summary>
        public static Cluster StartWithTls(int size, params string[] options) =>
            new Cluster(Child.Troupe).Grow(size, cluster =>
            {
                Runner.SkipWithoutTls();
                cluster.Authority = new Authority(cluster.Data, "authority");
                return cluster.Authority.Issue("IP:127.0.0.1,DNS:localhost").Concat(options).ToArray();
            });

        public void Add()
        {
            nodes.Add(Serve($"node-{nodes.Count}", TakePort()));
            AwaitLinks();
        }

        /// <summary>Starts a node that has ended again, with its name and its port.</summary>
        public void Restart(int index)
        {
            nodes[index] = Serve(nodes[index].Name, nodes[index].Port);
            AwaitLinks();
        }

        /// <summary>Has the process killed when the cluster stops.</summary>
        public Child Own(Child child)
        {
            children.Add(child);
            return child;
        }

        /// <summary>Calls the admin API of a node that lives, and returns the answer.</summary>
        public string Api(string method, string path) => Call("admin", method, "api/" + path);

        /// <summary>Gets an answer of the admin API that is not text.</summary>
        public byte[] Download(string path)
        {
            string file = Path.Combine(Data, Path.GetRandomFileName());
            Call("admin", "GET", "api/" + path, "-o", file);
            return File.ReadAllBytes(file);
        }

        public string Backend(string method, string path, string json) =>
            Call("backend", method, "backend/" + path, "--json", json);

        /// <summary>A login token with these members of a JSON object, as a game's backend signs it.</summary>
        public string Token(string claims)
        {
            Func<byte[], string> encode = bytes => Convert.ToBase64String(bytes).TrimEnd('=').Replace('+', '-').Replace('/', '_');
            long expiry = DateTimeOffset.UtcNow.ToUnixTimeSeconds() + 3600;
            string[] parts = { "{\"alg\": \"HS256\"}", $"{{{claims}, \"exp\": {expiry}}}" };
            string text = string.Join(".", parts.Select(part => encode(Encoding.UTF8.GetBytes(part))));
            using (var signer = new HMACSHA256(Encoding.ASCII.GetBytes(File.ReadAllText(Path.Combine(Data, "login.key")).Trim())))
            {
                return $"{text}.{encode(signer.ComputeHash(Encoding.ASCII.GetBytes(text)))}";
            }
        }

        public void Drain(Node node) => Api("POST", $"nodes/{node.Name}/drain");

        public void Move(ulong room, Node node) => Api("POST", $"rooms/{room}/move?node={node.Name}");

        /// <summary>Simulated players, until the cluster stops.</summary>
        public void AddBots(string workload, int sessions)
        {
            string gateways = string.Join(",", nodes.Select(node => $"127.0.0.1:{node.Port}"));
            Own(new Child(program, "bench", "--connect", gateways, "--workload", workload,
                "--sessions", $"{sessions}", "--seconds", "300", "--ramp", "0.2", "--quiet"));
        }

        public void Dispose()
        {
            children.ForEach(child => child.Dispose());
            Directory.Delete(Data, true);
        }

        private Cluster Grow(int size, Func<Cluster, string[]> makeOptions)
        {
            try
            {
                options = makeOptions(this);
                for (int i = 0; i < size; ++i) nodes.Add(Serve($"node-{i}", TakePort()));
                AwaitLinks();
                return this;
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        // The tests have a network of their own, and these ports lie below those that the system hands out.
        private static int TakePort() => Interlocked.Add(ref lastPort, 10);

        private Node Serve(string name, int port)
        {
            string[] words = { "serve", "--data", Data, "--port", $"{port}", "--name", name };
            Child child = Own(new Child(program, words.Concat(Calmly).Concat(options).ToArray()));
            Check.Eventually($"{name} starts", () => child.Output.Length > 0 || child.HasExited);
            Check.That(!child.HasExited, $"{name} starts: {child.Errors}");
            return new Node(name, port, child);
        }

        private void AwaitLinks()
        {
            int size = nodes.Count(node => !node.Process.HasExited);
            var linked = new Regex($"\"links\": ?{size - 1}\\b");
            if (size > 1) Check.Eventually("the nodes are linked", () => linked.Matches(Api("GET", "status")).Count == size);
        }

        private string Call(string role, string method, string path, params string[] more)
        {
            Node node = nodes.First(candidate => !candidate.Process.HasExited);
            string token = File.ReadAllText(Path.Combine(Data, role + ".token")).Trim();
            string[] words =
            {
                "-sS", "--fail-with-body", "--noproxy", "*", "-X", method, "-H", "Authorization: Bearer " + token,
                $"http://127.0.0.1:{node.Port + 2}/{path}",
            };
            return Child.Run("curl", words.Concat(more).ToArray());
        }
    }
}
