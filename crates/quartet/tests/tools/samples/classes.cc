// Mangled names, section groups, and the symbols that the compiler makes for classes.
namespace shapes {
struct Named { virtual const char *name() const { return "shape"; } };
struct Sized { virtual long size() { return 0; } };
template <unsigned long Sides> struct Polygon : Named, Sized {
    long size() override { static long calls; return Sides + calls++; }
};
}

int main() {
    shapes::Polygon<4> square;
    return static_cast<shapes::Sized &>(square).size() - 4;
}
