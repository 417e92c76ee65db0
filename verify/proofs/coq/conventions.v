From Coq Require Import Reals.
From Coq Require List.
Open Scope R_scope.

(* What the statement's symbols mean. Coq's own ln, / and sqrt give a number everywhere. These
   follow the usual conventions instead: log 0 = -infinity, 0 * infinity = 0, x / infinity = 0
   and x ^ 0 = 1, while x / 0, infinity - infinity and the log of a negative are Undefined. *)
Module Ext.
  Inductive value := Fin (x : R) | Top | Bottom | Undefined.
  Coercion Fin : R >-> value.

  Definition sign (x : R) : comparison :=
    match total_order_T x 0 with inleft (left _) => Lt | inleft (right _) => Eq | _ => Gt end.
  Definition sign_of a := match a with Fin x => sign x | Bottom => Lt | _ => Gt end.
  Definition by_signs (f : comparison -> comparison -> value -> value -> value) a b :=
    f (sign_of a) (sign_of b) a b.

  Definition neg a :=
    match a with Fin x => Fin (- x) | Top => Bottom | Bottom => Top | Undefined => Undefined end.
  Definition add a b :=
    match a, b with
    | Fin x, Fin y => Fin (x + y)
    | Undefined, _ | _, Undefined | Top, Bottom | Bottom, Top => Undefined
    | Fin _, v | v, _ => v
    end.
  Definition sub a b := match a, b with Fin x, Fin y => Fin (x - y) | _, _ => add a (neg b) end.
  Definition times c d a b :=
    match a, b with
    | Fin x, Fin y => Fin (x * y)
    | Undefined, _ | _, Undefined => Undefined
    | _, _ => match c, d with Eq, _ | _, Eq => Fin 0 | Gt, Gt | Lt, Lt => Top | _, _ => Bottom end
    end.
  Definition over (c d : comparison) a b :=
    match d, a, b with
    | Eq, _, _ => Undefined
    | _, Fin x, Fin y => Fin (x / y)
    | _, Fin _, (Top | Bottom) => Fin 0
    | Gt, _, Fin _ => a
    | Lt, _, Fin _ => neg a
    | _, _, _ => Undefined
    end.
  Definition raised c d a b :=
    match a, b with
    | Fin x, Fin y =>
      match c, d with
      | Gt, _ => Fin (exp (y * ln x))
      | Eq, Gt => Fin 0
      | Eq, Eq => Fin 1
      | Eq, Lt => Undefined
      | Lt, _ => if Req_EM_T y (IZR (Int_part y)) then Fin (powerRZ x (Int_part y)) else Undefined
      end
    | Top, Fin _ => match d with Gt => Top | Eq => Fin 1 | Lt => Fin 0 end
    | _, _ => Undefined
    end.
  Definition mul := by_signs times.
  Definition div := by_signs over.
  Definition power := by_signs raised.
  Definition log a :=
    match a with
    | Fin x => match sign x with Gt => Fin (ln x) | Eq => Bottom | Lt => Undefined end
    | Top => Top
    | _ => Undefined
    end.
  Definition exp a := match a with Fin x => Fin (exp x) | Bottom => Fin 0 | _ => a end.
  Definition floor a := match a with Fin x => Fin (IZR (Int_part x)) | _ => Undefined end.

  (* A proposition is true, false, or None where it is undefined. *)
  Inductive signs := Signs (negative zero positive : bool).
  Definition admits s c := let (n, z, p) := s : signs in match c with Lt => n | Eq => z | Gt => p end.
  Definition compare s a b : option bool := (* whether b - a has one of the signs s *)
    match a, b with
    | Undefined, _ | _, Undefined => None
    | Fin x, Fin y => Some (admits s (sign (y - x)))
    | Top, Top | Bottom, Bottom => Some (admits s Eq)
    | Bottom, _ | _, Top => Some (admits s Gt)
    | _, _ => Some (admits s Lt)
    end.
  Definition both p q := match p, q with Some u, Some v => Some (andb u v) | _, _ => None end.
  Definition either p q := match p, q with Some u, Some v => Some (orb u v) | _, _ => None end.
  Definition if_else p a b := match p with Some true => a | Some false => b | None => Undefined end.
  Definition min a b := if_else (compare (Signs false true true) a b) a b.
  Definition max a b := if_else (compare (Signs false true true) a b) b a.
  Definition abs a := max a (sub 0 a).
  Fixpoint insert a l :=
    match l with
    | nil => cons a nil
    | cons b rest =>
      match compare (Signs false true true) a b with
      | Some true => cons a l
      | Some false => cons b (insert a rest)
      | None => cons Undefined nil
      end
    end.
  Definition sorted l := List.fold_right insert nil l.
  Definition ranked k l := List.nth k (sorted l) Undefined. (* the k-th smallest, from 0 *)

  Definition defined a := a <> Undefined.
  Definition holds p := p = Some true.
  Definition holds_if_defined p := p <> Some false.
  (* The premise is defined, and implies the rest. *)
  Definition given p (rest : Prop) :=
    match p with Some true => rest | Some false => True | None => False end.

  Declare Scope ext.
  Infix "+" := add : ext.
  Infix "-" := sub : ext.
  Infix "*" := mul : ext.
  Infix "/" := div : ext.
  Infix "^" := power : ext.
  Notation sqrt a := (power a (div 1 2)).
  Notation "[ a ; .. ; b ]" := (@cons value a .. (@cons value b nil) ..) : ext.
  Notation infinity := Top.
  Notation "a <= b" := (compare (Signs false true true) a b) : ext.
  Notation "a < b" := (compare (Signs false false true) a b) : ext.
  Notation "a == b" := (compare (Signs false true false) a b) (at level 70) : ext.
  Notation "a != b" := (compare (Signs true false true) a b) (at level 70) : ext.
  Infix "&&" := both : ext.
  Infix "||" := either : ext.
  Notation "p ==> rest" := (given p rest) (at level 99, right associativity) : ext.
End Ext.
