(* All that follows is proof, and need not be read. *)
Set Warnings "-ambiguous-paths,-abstract-large-number".
From Coq Require Import Lra Lia.
From Interval Require Import Tactic.
Notation Fin := Ext.Fin.
Notation Signs := Ext.Signs.
Notation Pos := (Signs false false true).
Notation Zero := (Signs false true false).
Notation Neg := (Signs true false false).
Notation NonNeg := (Signs false true true).
Ltac algebra := field; repeat split; lra.

(* Sets of signs. *)
Definition has s x := Ext.admits s (Ext.sign x) = true.
Definition on_signs (f : bool -> bool -> bool -> bool -> bool -> bool -> Ext.signs) s t :=
  match s, t with Signs a b c, Signs d e g => f a b c d e g end.
Definition meet := on_signs (fun n z p n' z' p' => Signs (n && n') (z && z') (p && p'))%bool.
Definition times := on_signs (fun n z p n' z' p' =>
  Signs (n && p' || p && n') (z && (n' || z' || p') || z' && (n || p)) (n && n' || p && p'))%bool.
Definition plus := on_signs (fun n z p n' z' p' =>
  Signs (n || n') (z && z' || n && p' || p && n') (p || p'))%bool.
Definition squared s := match s with Signs n z p => Signs false z (n || p) end.
Definition others s := match s with Signs n z p => Signs (negb n) (negb z) (negb p) end.
Definition within s t :=
  match meet s (others t) with Signs false false false => true | _ => false end.
Lemma sign_spec x : CompareSpec (x = 0) (x < 0) (0 < x) (Ext.sign x).
Proof. unfold Ext.sign. destruct (total_order_T x 0) as [[]|]; constructor; lra. Qed.
Ltac by_signs :=
  unfold has in *; intros;
  repeat match goal with
  | _ : context [Ext.sign ?x] |- _ => destruct (sign_spec x)
  | |- context [Ext.sign ?x] => destruct (sign_spec x)
  end; try (exfalso; nra);
  repeat match goal with
  | s : Ext.signs |- _ => destruct s
  | H : _ = true |- _ => progress cbn in H
  | H : ?b = _ |- _ => is_var b; match type of b with bool => subst b end
  end; try reflexivity; try discriminate;
  repeat match goal with b : bool |- _ => destruct b end;
  try reflexivity; try discriminate; try nra.
Lemma positive {x} : has Pos x -> 0 < x. Proof. by_signs. Qed.
Lemma not_negative {x} : has NonNeg x -> 0 <= x. Proof. by_signs. Qed.
Lemma nonzero {s x} : has s x -> Ext.admits s Eq = false -> x <> 0. Proof. by_signs. Qed.
Lemma has_pos x : 0 < x -> has Pos x. Proof. by_signs. Qed.
Lemma has_neg x : x < 0 -> has Neg x. Proof. by_signs. Qed.
Lemma has_nonneg x : 0 <= x -> has NonNeg x. Proof. by_signs. Qed.
Lemma has_any x : has (Signs true true true) x. Proof. by_signs. Qed.
Lemma has_none {x} (P : Prop) : has (Signs false false false) x -> P. Proof. by_signs. Qed.
Lemma has_Z k : has (match k with Z0 => Zero | Zpos _ => Pos | _ => Neg end) (IZR k).
Proof. destruct k; [by_signs|apply has_pos, IZR_lt|apply has_neg, IZR_lt]; reflexivity. Qed.
Lemma weaken t {s x} : has s x -> within s t = true -> has t x. Proof. by_signs. Qed.
Lemma has_meet {s t x} : has s x -> has t x -> has (meet s t) x. Proof. by_signs. Qed.
Lemma has_eq {s x y} : has s x -> x = y -> has s y. Proof. congruence. Qed.
Lemma has_add {s t x y} : has s x -> has t y -> has (plus s t) (x + y). Proof. by_signs. Qed.
Lemma has_mul {s t x y} : has s x -> has t y -> has (times s t) (x * y). Proof. by_signs. Qed.
Lemma has_regrouped {s x y z} : has s (x + (y - z)) -> has s (x + y - z).
Proof. now replace (x + y - z) with (x + (y - z)) by ring. Qed.
Lemma has_square {s x} : has s x -> has (squared s) (x ^ 2). Proof. by_signs. Qed.
Lemma has_div {s t x y} : has s x -> has t y -> has (times s t) (x / y).
Proof.
  intros S T. apply (has_mul S). destruct (Req_dec y 0) as [->|N]; [now rewrite Rinv_0|].
  pose proof (Rinv_r y N). clear S s. by_signs.
Qed.

(* The values of the statement's terms. *)
Lemma step1 {T} (f : Ext.value -> T) V {a A} : a = A -> f A = V -> f a = V.
Proof. congruence. Qed.
Lemma step2 {T} (f : Ext.value -> Ext.value -> T) V {a b A B} :
  a = A -> b = B -> f A B = V -> f a b = V.
Proof. congruence. Qed.
Lemma signed f A B {c d} :
  Ext.sign_of A = c -> Ext.sign_of B = d -> Ext.by_signs f A B = f c d A B.
Proof. unfold Ext.by_signs. congruence. Qed.
Lemma is_pos {x} : has Pos x -> Ext.sign_of (Fin x) = Gt. Proof. simpl. by_signs. Qed.
Lemma is_zero {x} : has Zero x -> Ext.sign_of (Fin x) = Eq. Proof. simpl. by_signs. Qed.
Lemma is_neg {x} : has Neg x -> Ext.sign_of (Fin x) = Lt. Proof. simpl. by_signs. Qed.
Lemma fin_eq {a x} y : a = Fin x -> x = y -> a = Fin y. Proof. congruence. Qed.
Section Finite.
  Context {a b : Ext.value} {x y : R} (A : a = Fin x) (B : b = Fin y).
  Ltac known := rewrite A, ?B; cbv [Ext.div Ext.power Ext.by_signs Ext.sign_of Ext.log].
  Lemma fin_add : Ext.add a b = Fin (x + y). Proof. now known. Qed.
  Lemma fin_sub : Ext.sub a b = Fin (x - y). Proof. now known. Qed.
  Lemma fin_mul : Ext.mul a b = Fin (x * y). Proof. now known. Qed.
  Lemma fin_div : y <> 0 -> Ext.div a b = Fin (x / y).
  Proof. known. now destruct (sign_spec y). Qed.
  Lemma fin_exp : Ext.exp a = Fin (exp x). Proof. now known. Qed.
  Lemma fin_log : has Pos x -> Ext.log a = Fin (ln x). Proof. known. by_signs. Qed.
  Lemma log_zero : has Zero x -> Ext.log a = Ext.Bottom. Proof. known. by_signs. Qed.
  Lemma fin_power : has Pos x -> Ext.power a b = Fin (exp (y * ln x)).
  Proof. known. unfold has. now destruct (Ext.sign x). Qed.
  Lemma whole_part k z : IZR k <= z < IZR k + 1 -> Int_part z = k.
  Proof. intro. unfold Int_part. rewrite <- (tech_up z (k + 1)); rewrite ?plus_IZR; lia || lra. Qed.
  Lemma fin_floor k :
    has NonNeg (x - IZR k) -> has Pos (IZR k + 1 - x) -> Ext.floor a = Fin (IZR k).
  Proof. intros L%not_negative U%positive. known. simpl. rewrite (whole_part k); trivial. lra. Qed.
  Lemma whole_power k : y = IZR k -> x <> 0 \/ (0 <= k)%Z -> Ext.power a b = Fin (powerRZ x k).
  Proof.
    intros K D. known. rewrite K. unfold Ext.raised. destruct (sign_spec x) as [->| |].
    - destruct D as [D|D]; [lra|]. pose proof (has_Z k) as H. unfold has in H.
      destruct k; [| |lia]; destruct (Ext.sign _); try discriminate; trivial.
      simpl. rewrite pow_i; trivial. lia.
    - rewrite (whole_part k) by lra. now destruct Req_EM_T.
    - now rewrite powerRZ_Rpower.
  Qed.
  Lemma fin_pow n : y = IZR (Z.of_nat n) -> Ext.power a b = Fin (x ^ n).
  Proof. intro K. rewrite (whole_power _ K), pow_powerRZ; trivial. lia. Qed.
  Lemma fin_inverse n : y = IZR (- Z.of_nat n) -> x <> 0 -> Ext.power a b = Fin (1 / x ^ n).
  Proof.
    intros K N. rewrite (whole_power _ K), powerRZ_neg', <- pow_powerRZ by tauto. f_equal. lra.
  Qed.
  Lemma compared s : Ext.compare s a b = Some (Ext.admits s (Ext.sign (y - x))).
  Proof. now known. Qed.
  Lemma is_true s {t} : has t (y - x) -> within t s = true -> Ext.compare s a b = Some true.
  Proof. rewrite compared. by_signs. Qed.
  Lemma is_false s {t} :
    has t (y - x) -> within t (others s) = true -> Ext.compare s a b = Some false.
  Proof. rewrite compared. by_signs. Qed.
End Finite.
Section Choices.
  Context {a b V : Ext.value} {p q : option bool} {u v : bool}.
  Ltac ordered :=
    clear; intros <-; unfold Ext.min, Ext.max; destruct a, b; cbv [Ext.compare]; try easy;
    by_signs; simpl; f_equal; lra.
  Lemma min_left : a = V -> Ext.compare NonNeg a b = Some true -> Ext.min a b = V.
  Proof. ordered. Qed.
  Lemma min_right : b = V -> Ext.compare NonNeg b a = Some true -> Ext.min a b = V.
  Proof. ordered. Qed.
  Lemma max_left : a = V -> Ext.compare NonNeg b a = Some true -> Ext.max a b = V.
  Proof. ordered. Qed.
  Lemma max_right : b = V -> Ext.compare NonNeg a b = Some true -> Ext.max a b = V.
  Proof. ordered. Qed.
  Lemma abs_is : Ext.max a (Ext.sub (Fin 0) a) = V -> Ext.abs a = V. Proof. trivial. Qed.
  Lemma if_true c : p = Some true -> a = V -> Ext.if_else p a c = V. Proof. now intros ->. Qed.
  Lemma if_false c : p = Some false -> b = V -> Ext.if_else p c b = V. Proof. now intros ->. Qed.
  Lemma both_are : p = Some u -> q = Some v -> Ext.both p q = Some (andb u v).
  Proof. now intros -> ->. Qed.
  Lemma either_is : p = Some u -> q = Some v -> Ext.either p q = Some (orb u v).
  Proof. now intros -> ->. Qed.
  Lemma second_false : p = Some u -> q = Some false -> Ext.both p q = Some false.
  Proof. intros -> ->. now destruct u. Qed.
  Lemma second_true : p = Some u -> q = Some true -> Ext.either p q = Some true.
  Proof. intros -> ->. now destruct u. Qed.
  Lemma is_defined : a = V -> match V with Ext.Undefined => False | _ => True end -> Ext.defined a.
  Proof. now intros -> H ->. Qed.
  Lemma met {rest : Prop} : p = Some true -> rest -> Ext.given p rest. Proof. now intros ->. Qed.
  Lemma unmet {rest : Prop} : p = Some false -> Ext.given p rest. Proof. now intros ->. Qed.
End Choices.
Lemma insert_last a : Ext.insert a nil = cons a nil. Proof. trivial. Qed.
Lemma insert_here {a b} l :
  Ext.compare NonNeg a b = Some true -> Ext.insert a (cons b l) = cons a (cons b l).
Proof. intro H. cbn [Ext.insert]. now rewrite H. Qed.
Lemma insert_later {a b l m} :
  Ext.compare NonNeg a b = Some false -> Ext.insert a l = m -> Ext.insert a (cons b l) = cons b m.
Proof. intros H <-. cbn [Ext.insert]. now rewrite H. Qed.
Lemma sorted_nil : Ext.sorted nil = nil. Proof. trivial. Qed.
Lemma sorted_cons {a l m n} : Ext.sorted l = m -> Ext.insert a m = n -> Ext.sorted (cons a l) = n.
Proof. now intros <- <-. Qed.
Lemma ranked_is k {l m a V} :
  Ext.sorted l = m -> a = V -> List.nth k m Ext.Undefined = a -> Ext.ranked k l = V.
Proof. now intros <- <-. Qed.
