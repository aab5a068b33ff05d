namespace Troupe
{
    /// <summary>The result of a request or an input. Only the first result that it is given counts.</summary>
    internal sealed class Outcome
    {
        public bool IsDone { get; private set; }
        public Refusal Refusal { get; private set; }

        /// <summary>A script's answer.</summary>
        public Value Answer { get; private set; }

        /// <summary>Any other answer.</summary>
        public object Result { get; private set; }

        /// <summary>Increases each time that the object is reused for a later input.</summary>
        public int Generation { get; private set; }

        /// <summary>How many tasks have yet to read it.</summary>
        public int Readers { get; set; }

        public void Resolve(object result = null, Value answer = default(Value))
        {
            if (IsDone) return;
            IsDone = true;
            Result = result;
            Answer = answer;
        }

        public void Reject(Refusal refusal)
        {
            if (IsDone) return;
            IsDone = true;
            Refusal = refusal;
        }

        public void Reset()
        {
            IsDone = false;
            Refusal = null;
            Answer = Value.Nil;
            ++Generation;
        }
    }
}
