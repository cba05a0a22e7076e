#nullable enable
using System;
using System.Linq;

namespace Tickhold
{
    /// <summary>Finds the nodes of a realm.</summary>
    internal static class Nodes
    {
        /// <summary>Returns a node's URL, unless it has none, or going there would give up encryption.</summary>
        public static Uri? UrlOf(Message node, Uri from)
        {
            string address = node["address"].Text, text = node["websocket"].Text;
            if (text == "")
            {
                bool secure = address.StartsWith("tls://", StringComparison.Ordinal);
                text = secure ? "wss" + address.Substring("tls".Length) : "ws://" + address;
            }
            bool valid = Uri.TryCreate(text, UriKind.Absolute, out var url);
            return valid && (from.Scheme != "wss" || url!.Scheme == "wss") ? url : null;
        }

        /// <summary>Returns the node to try after one has failed. The client's first address has a turn too.</summary>
        public static Uri Next(Message realm, Uri first, Uri failed)
        {
            var listed = realm["nodes"].Items.Select(node => UrlOf(node, first)).OfType<Uri>();
            var all = listed.Append(first).Distinct().ToList();
            return all[(all.IndexOf(failed) + 1) % all.Count];
        }
    }
}
