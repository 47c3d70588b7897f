//! The functions of numbers that a device has built in. Most come from the table in [`cl_syntax::math`].

macro_rules! math {
    (
        std { $($Std:ident $std:ident ($($std_param:ident),*);)* }
        own { $($(#[$doc:meta])* $Own:ident $own:ident ($($own_param:ident),*) = $host:expr;)* }
        composed $composed:tt
    ) => {
        /// A function of numbers, or of vectors lane by lane. Unless it says otherwise, it means what Rust's
        /// method of the same name does, and its arguments and its result have one type.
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
