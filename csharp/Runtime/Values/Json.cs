using System;
using System.Globalization;
using System.Linq;

namespace Troupe
{
    /// <summary>Formats values as JSON, for logs and debugging.</summary>
    internal static class Json
    {
        public static string Of(Value value)
        {
            if (value.IsNil) return "null";
            if (value.IsBool) return value.AsBool() ? "true" : "false";
            if (value.IsInteger) return value.AsLong().ToString(CultureInfo.InvariantCulture);
            if (value.IsNumber) return value.AsDouble().ToString("R", CultureInfo.InvariantCulture);
            if (value.IsString) return Quoted(value.AsString());
            if (value.IsList) return $"[{string.Join(",", value.Select(entry => Of(entry.Value)))}]";
            string[] entries = value.Select(entry => $"{Quoted(entry.Key.ToString())}:{Of(entry.Value)}").ToArray();
            Array.Sort(entries, StringComparer.Ordinal);
            return $"{{{string.Join(",", entries)}}}";
        }

        private static string Quoted(string text) => $"\"{string.Concat(text.Select(Escaped))}\"";

        private static string Escaped(char letter) =>
            letter < ' ' ? $"\\u{(int)letter:x4}" : letter == '"' || letter == '\\' ? $"\\{letter}" : $"{letter}";
    }
}
