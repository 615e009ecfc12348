fn main() {
    codegen::build_script::run();
}
