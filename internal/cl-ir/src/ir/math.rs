//! The functions of numbers that a device has built in. Most come from the table in [`cl_syntax::math`].

macro_rules! math {
    (
        std { $($Std:ident $std:ident ($($std_param:ident),*);)* }
        own { $($(#[$doc:meta])* $Own:ident $own:ident ($($own_param:ident),*) = $host:expr;)* }
        composed $composed:tt
    ) => {
        /// A function of numbers, or of vectors lane by lane. Unless it says otherwise, it means what Rust's method of
        /// the same name does, and its arguments and its result have one type.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Math {
            $($Std,)*
            $($(#[$doc])* $Own,)*
            /// Of a float.
            Abs,
            /// The exponent is an `i32`.
            Powi,
            /// It gives a `bool`.
            IsNormal,
            CountOnes,
            LeadingZeros,
            RotateLeft,
            /// The upper half of the exact product of two integers.
            HighProduct,
        }

        impl Math {
            /// How many arguments it takes.
            pub fn arity(self) -> usize {
                match self {
                    $(Self::$Std => [$(stringify!($std_param)),*].len(),)*
                    $(Self::$Own => [$(stringify!($own_param)),*].len(),)*
                    Self::Abs | Self::IsNormal | Self::CountOnes | Self::LeadingZeros => 1,
                    Self::Powi | Self::RotateLeft | Self::HighProduct => 2,
                }
            }
        }
    };
}

cl_syntax::math_functions!(math);

impl Math {
    /// The function of OpenCL C that computes it.
    pub fn opencl_name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Ceil => "ceil",
            Self::Round => "round",
            Self::RoundTiesEven => "rint",
            Self::Trunc => "trunc",
            Self::Sqrt => "sqrt",
            Self::Cbrt => "cbrt",
            Self::Exp => "exp",
            Self::Exp2 => "exp2",
            Self::ExpM1 => "expm1",
            Self::Ln => "log",
            Self::Ln1p => "log1p",
            Self::Log2 => "log2",
            Self::Log10 => "log10",
            Self::Sin => "sin",
            Self::Cos => "cos",
            Self::Tan => "tan",
            Self::Asin => "asin",
            Self::Acos => "acos",
            Self::Atan => "atan",
            Self::Sinh => "sinh",
            Self::Cosh => "cosh",
            Self::Tanh => "tanh",
            Self::Asinh => "asinh",
            Self::Acosh => "acosh",
            Self::Atanh => "atanh",
            Self::Copysign => "copysign",
            Self::Powf => "pow",
            Self::Hypot => "hypot",
            Self::Atan2 => "atan2",
            Self::MulAdd => "fma",
            Self::Rsqrt => "rsqrt",
            Self::Abs => "fabs",
            Self::Powi => "pown",
            Self::IsNormal => "isnormal",
            Self::CountOnes => "popcount",
            Self::LeadingZeros => "clz",
            Self::RotateLeft => "rotate",
            Self::HighProduct => "mul_hi",
        }
    }
}
