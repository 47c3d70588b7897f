float SELF(apply)(Self offset, float x) { return x + offset.amount; }
