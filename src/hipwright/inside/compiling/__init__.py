"""What stands between ninja and a compiler: ninja -> `job` -> ccache -> `miss` -> the compiler."""
