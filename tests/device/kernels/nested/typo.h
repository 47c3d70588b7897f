int doubled(int value) {
    int result = value;
    return result + valeu;
}
