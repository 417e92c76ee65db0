(* Quotients of polynomials, logs and exps. *)
Definition frac x n d := d <> 0 /\ x * d = n.
Lemma itself x : frac x x 1. Proof. split; lra. Qed.
Lemma frac_eq {x y n d} : x = y -> frac y n d -> frac x n d. Proof. congruence. Qed.
Section Fractions.
  Context {x y n m d e : R}.
  Ltac cleared :=
    intros [? <-] [? <-]; split; [lra || now apply Rmult_integral_contrapositive|ring].
  Lemma poly_add : frac x n 1 -> frac y m 1 -> frac (x + y) (n + m) 1. Proof. cleared. Qed.
  Lemma poly_sub : frac x n 1 -> frac y m 1 -> frac (x - y) (n - m) 1. Proof. cleared. Qed.
  Lemma poly_mul : frac x n 1 -> frac y m 1 -> frac (x * y) (n * m) 1. Proof. cleared. Qed.
  Lemma frac_add : frac x n d -> frac y m e -> frac (x + y) (n * e + m * d) (d * e).
  Proof. cleared. Qed.
  Lemma frac_sub : frac x n d -> frac y m e -> frac (x - y) (n * e - m * d) (d * e).
  Proof. cleared. Qed.
  Lemma frac_mul : frac x n d -> frac y m e -> frac (x * y) (n * m) (d * e). Proof. cleared. Qed.
  Lemma frac_div : frac x n d -> frac y m e -> y <> 0 -> frac (x / y) (n * e) (d * m).
  Proof.
    intros [? <-] [? <-] ?. split; [repeat (apply Rmult_integral_contrapositive; split)|field]; auto.
  Qed.
  Lemma frac_pow k : frac x n d -> frac (x ^ k) (n ^ k) (d ^ k).
  Proof. intros [? <-]. split; [now apply pow_nonzero|now rewrite Rpow_mult_distr]. Qed.
  Lemma cancel n' d' g : frac x n d -> n = n' * g /\ d = d' * g -> frac x n' d'.
  Proof.
    intros [D E] [-> ->]. apply Rmult_neq_0_reg in D. split; [tauto|].
    apply Rmult_eq_reg_r with g; [lra|tauto].
  Qed.
  Lemma reduce n' d' a b :
    frac x n d -> m = e -> n = n' + a * (m - e) /\ d = d' + b * (m - e) -> frac x n' d'.
  Proof. intros F -> [N D]. replace n' with n by lra. now replace d' with d by lra. Qed.
  Lemma same : frac (x - y) n d -> n = 0 -> x = y.
  Proof. intros [D <-] [|]%Rmult_integral; lra. Qed.
  Lemma as_quotient n' d' : frac x n d -> n = n' /\ d = d' -> n' / d' = x.
  Proof. intros [D <-] [<- <-]. now field. Qed.
End Fractions.
Lemma factor_nonzero {s x} g h : has s x -> Ext.admits s Eq = false -> x = g * h ->
  has (Signs true false true) g.
Proof. intros H Z ->. apply (nonzero H), Rmult_neq_0_reg in Z. clear H s. by_signs. Qed.

Lemma as_log {x} : has Pos x -> x = exp (ln x).
Proof. intros P%positive. now rewrite exp_ln. Qed.
Lemma exp_one : 1 = exp 0. Proof. now rewrite exp_0. Qed.
Lemma exp_mul {x y u v} : x = exp u -> y = exp v -> x * y = exp (u + v).
Proof. intros -> ->. now rewrite exp_plus. Qed.
Lemma exp_div {x y u v} : x = exp u -> y = exp v -> x / y = exp (u - v).
Proof. intros -> ->. unfold Rminus. now rewrite exp_plus, exp_Ropp. Qed.
Lemma exp_pow n k {x u} : x = exp u -> Z.of_nat n = k -> x ^ n = exp (IZR k * u).
Proof.
  intros -> <-. rewrite <- INR_IZR_INZ, <- Rpower_pow by apply exp_pos.
  unfold Rpower. now rewrite ln_exp.
Qed.
Lemma log_is {x y u} : x = y -> y = exp u -> ln x = u. Proof. intros -> ->. apply ln_exp. Qed.
Lemma exp_is {y u v} : u = v -> y = exp v -> exp u = y. Proof. congruence. Qed.
Lemma root_power n k {x} : has Pos x -> Z.of_nat (S n) = k -> exp (ln x / IZR k) ^ S n = x.
Proof.
  intros P K. rewrite (exp_pow (S n) k eq_refl K). rewrite (as_log P) at 2.
  f_equal. field. apply not_0_IZR. lia.
Qed.
Lemma has_exp x : has Pos (exp x). Proof. apply has_pos, exp_pos. Qed.
Lemma exp_order {s x y} : has s (x - y) <-> has s (exp x - exp y).
Proof.
  unfold has. replace (Ext.sign (exp x - exp y)) with (Ext.sign (x - y)); [tauto|].
  destruct (Rtotal_order x y) as [L|[->|L]]; try pose proof (exp_increasing _ _ L); by_signs.
Qed.
Lemma exp_up {s x y} : has s (x - y) -> has s (exp x - exp y). Proof. apply exp_order. Qed.
Lemma exp_down {s x y} : has s (exp x - exp y) -> has s (x - y). Proof. apply exp_order. Qed.
Lemma log_up {s x y} : has Pos x -> has Pos y -> has s (x - y) -> has s (ln x - ln y).
Proof. intros X Y H. apply exp_down. now rewrite <- (as_log X), <- (as_log Y). Qed.
Lemma log_down {s x y} : has Pos x -> has Pos y -> has s (ln x - ln y) -> has s (x - y).
Proof. intros X Y H%exp_up. now rewrite <- (as_log X), <- (as_log Y) in H. Qed.
