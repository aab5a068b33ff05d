using System.Collections.Generic;
using Troupe.Capnp;

namespace Troupe
{
    /// <summary>A copy of a script's <c>room.state</c> and <c>player.view</c>, which changes in place.</summary>
    internal sealed class ScriptMirror
    {
        private readonly Context context;
        private readonly List<Key> names = new List<Key>();
        private Value state, view;

        public ScriptMirror(Context context)
        {
            this.context = context;
            state = context.Tables.Take(isList: true);
            view = context.Tables.Take(isList: true);
        }

        public Value State => state;
        public Value View => view;

        /// <summary>Set by a patch or a snapshot. The room clears it when it raises the change.</summary>
        public bool HasChanged { get; set; }

        public void ApplySnapshot(Wire.Script.Update.Reader update)
        {
            names.Clear();
            AddNames(update);
            Replace(ref state, context.Values.Read(update.State, names));
            Replace(ref view, context.Values.Read(update.View, names));
            HasChanged = true;
        }

        public void ApplyFrame(Wire.Script.Update.Reader update)
        {
            AddNames(update);
            context.Values.Patch(ref state, update.State, names);
            context.Values.Patch(ref view, update.View, names);
            HasChanged |= update.State.Count > 0 || update.View.Count > 0;
        }

        private void AddNames(Wire.Script.Update.Reader update)
        {
            ListReader<string> added = update.Names;
            for (int index = 0; index < added.Count; ++index) names.Add(context.Texts.Of(added.Utf8At(index)));
        }

        private void Replace(ref Value part, Value fresh) =>
            context.Tables.Replace(ref part, fresh.IsNil ? context.Tables.Take(isList: true) : fresh);
    }
}
