(* Derivatives, and the rules of proofs on boxes. *)
From Coquelicot Require Derive.
Notation der := derivable_pt_lim.
Lemma der_const c x : der (fun _ => c) x 0. Proof. apply derivable_pt_lim_const. Qed.
Lemma der_id x : der (fun t => t) x 1. Proof. apply derivable_pt_lim_id. Qed.
Section Derivatives.
  Context {f g : R -> R} {x a b : R} (F : der f x a) (G : der g x b).
  Lemma der_eq c : a = c -> der f x c. Proof. now intros <-. Qed.
  Lemma der_add : der (fun t => f t + g t) x (a + b). Proof. now apply derivable_pt_lim_plus. Qed.
  Lemma der_sub : der (fun t => f t - g t) x (a - b). Proof. now apply derivable_pt_lim_minus. Qed.
  Lemma der_mul : der (fun t => f t * g t) x (a * g x + f x * b).
  Proof. now apply derivable_pt_lim_mult. Qed.
  Lemma der_div : g x <> 0 -> der (fun t => f t / g t) x ((a * g x - b * f x) / (g x * g x)).
  Proof. now apply derivable_pt_lim_div. Qed.
  Lemma der_exp : der (fun t => exp (f t)) x (exp (f x) * a).
  Proof. apply (derivable_pt_lim_comp f exp), derivable_pt_lim_exp. exact F. Qed.
  Lemma der_log : has Pos (f x) -> der (fun t => ln (f t)) x (a / f x).
  Proof.
    intros P%positive. unfold Rdiv. rewrite Rmult_comm.
    now apply (derivable_pt_lim_comp f ln), derivable_pt_lim_ln.
  Qed.
  Lemma der_pow n k : Z.of_nat (S n) = k -> der (fun t => f t ^ S n) x (IZR k * f x ^ n * a).
  Proof.
    intros <-. rewrite <- INR_IZR_INZ.
    apply (derivable_pt_lim_comp f (fun y => y ^ S n)), (derivable_pt_lim_pow _ (S n)). exact F.
  Qed.
End Derivatives.

Definition above s a x := match a with Some a => has s (x - a) | None => True end.
Definition below s b x := match b with Some b => has s (b - x) | None => True end.
Definition between s a b x := above s a x /\ below s b x.
Notation inside := (between Pos).
Lemma bounded s a b x : above s a x -> below s b x -> between s a b x. Proof. now split. Qed.
Lemma low_end {a b x} : inside (Some a) b x -> has Pos (x - a). Proof. now intros []. Qed.
Lemma high_end {a b x} : inside a (Some b) x -> has Pos (b - x). Proof. now intros []. Qed.
Ltac ranges :=
  unfold between, above, below in *;
  repeat match goal with
  | e : option R |- _ => destruct e
  | H : _ /\ _ |- _ => destruct H
  | H : has Pos _ |- _ => apply positive in H
  | H : has NonNeg _ |- _ => apply not_negative in H
  end; repeat split; try apply has_pos; try apply has_nonneg; try nra.

Lemma moved (P : R -> Prop) {x y} : x = y -> P x -> P y. Proof. congruence. Qed.
Lemma by_cases s x {P : Prop} : (has s x -> P) -> (has (others s) x -> P) -> P.
Proof. unfold has. destruct s as [[] [] []], (Ext.sign x); simpl; auto. Qed.
Lemma cut_at (P : R -> Prop) c {a b x} : inside a b x ->
  (forall t, inside a (Some c) t -> P t) -> (forall t, inside (Some c) b t -> P t) -> P c -> P x.
Proof.
  intros X L U C. destruct (Rtotal_order x c) as [H|[->|H]]; [apply L| |apply U]; trivial; ranges.
Qed.
Section Beside.
  Context (P : R -> Prop) (c : R).
  Ltac scaled e :=
    intros x X; assert (c - e <> 0) by ranges;
    assert (K : (c - e) * ((x - e) / (c - e)) + e = x) by (now field);
    rewrite <- K; match goal with H : forall t, _ |- _ => apply H end;
    set (t := (x - e) / (c - e)) in *; clearbody t; ranges.
  Lemma low_share a : (forall t, inside (Some 0) (Some 1) t -> P ((c - a) * t + a)) ->
    forall x, inside (Some a) (Some c) x -> P x.
  Proof. intro. scaled a. Qed.
  Lemma high_share b : (forall t, inside (Some 0) (Some 1) t -> P ((c - b) * t + b)) ->
    forall x, inside (Some c) (Some b) x -> P x.
  Proof. intro. scaled b. Qed.
  Lemma low_multiple b : has Pos (b - c) ->
    (forall t, inside (Some 1) None t -> P ((c - b) * t + b)) ->
    forall x, inside None (Some c) x -> P x.
  Proof. intros ? ?. scaled b. Qed.
  Lemma high_multiple a : has Pos (c - a) ->
    (forall t, inside (Some 1) None t -> P ((c - a) * t + a)) ->
    forall x, inside (Some c) None x -> P x.
  Proof. intros ? ?. scaled a. Qed.
  Lemma low_shift :
    (forall t, inside (Some 0) None t -> P (c - t)) -> forall x, inside None (Some c) x -> P x.
  Proof. intros H x X. replace x with (c - (c - x)) by ring. apply H. ranges. Qed.
  Lemma high_shift :
    (forall t, inside (Some 0) None t -> P (c + t)) -> forall x, inside (Some c) None x -> P x.
  Proof. intros H x X. replace x with (c + (x - c)) by ring. apply H. ranges. Qed.
End Beside.

Lemma closure {f x d a b m} : der f x d -> between NonNeg a b x -> inside a b m ->
  (forall t, inside a b t -> has NonNeg (f t)) -> has NonNeg (f x).
Proof.
  intros D X M H. destruct (Req_dec m x) as [<-|N]; [now apply H|].
  apply has_nonneg, Rnot_lt_le. intro L.
  destruct (derivable_continuous_pt f x (exist _ d D) (- f x)) as [r [R C]]; [lra|].
  pose proof (Rabs_pos (m - x)) as A. set (w := r / (r + Rabs (m - x))).
  assert (W : w * (r + Rabs (m - x)) = r) by (unfold w; field; lra). clearbody w.
  assert (0 < w) by nra. assert (w <= 1) by nra. set (t := x + w * (m - x)).
  assert (T : 0 <= f t) by (apply not_negative, H; clear H C W; unfold t; ranges).
  enough (E : Rabs (f t - f x) < - f x) by (apply Rabs_def2 in E; lra).
  apply C. split; [split; [exact I|unfold t; nra]|]. simpl. unfold R_dist, t.
  replace (x + w * (m - x) - x) with (w * (m - x)) by ring.
  rewrite Rabs_mult, (Rabs_pos_eq w); nra.
Qed.
Lemma cut_weakly {f x d} c {a b} : der f x d -> inside a b x ->
  (forall t, inside a (Some c) t -> has NonNeg (f t)) ->
  (forall t, inside (Some c) b t -> has NonNeg (f t)) -> has NonNeg (f x).
Proof.
  intros D X L U. destruct (Rlt_or_le x c); [apply L; clear L U; ranges|].
  apply (closure (m := match b with Some b => (x + b) / 2 | _ => x + 1 end) D) with (3 := U);
    clear L U; ranges.
Qed.

Definition sloped s f x := exists d, der f x d /\ has s d.
Lemma slope {s f x d} : der f x d -> has s d -> sloped s f x. Proof. now exists d. Qed.
Lemma mean_value f a b : a < b -> (forall t, a <= t <= b -> exists d, der f t d) ->
  exists c, a < c < b /\ forall d, der f c d -> f b - f a = d * (b - a).
Proof.
  assert (U : forall t d, der f t d -> Derive.Derive f t = d)
    by (intros; now apply Derive.is_derive_unique, Derive.is_derive_Reals).
  intros L H. destruct (MVT_cor2 f (Derive.Derive f) a b L) as [c [E C]].
  - intros t T. destruct (H t T) as [d D]. now rewrite (U t d).
  - exists c. split; trivial. intros d D. now rewrite <- (U c d).
Qed.
Lemma change_between {s f a b d e} : a < b -> der f a d -> der f b e ->
  (forall t, a < t < b -> sloped s f t) -> has s (f b - f a).
Proof.
  intros L A B H. destruct (mean_value f a b L) as [c [C E]].
  - intros t [[|<-] [| ->]]; eauto. destruct (H t) as [k []]; eauto.
  - destruct (H c C) as [k [K S]]. rewrite (E k K). clear - S L. by_signs.
Qed.
Lemma from_low {s f a b x d} : der f a d -> inside (Some a) b x ->
  (forall t, inside (Some a) b t -> sloped s f t) -> has s (f x - f a).
Proof.
  intros A X H. destruct (H x X) as [e [E _]].
  apply change_between with (2 := A) (3 := E); [|intros; apply H]; clear H; ranges.
Qed.
Lemma from_high {s f a b x d} : der f b d -> inside a (Some b) x ->
  (forall t, inside a (Some b) t -> sloped s f t) -> has s (f b - f x).
Proof.
  intros B X H. destruct (H x X) as [e [E _]].
  apply change_between with (2 := E) (3 := B); [|intros; apply H]; clear H; ranges.
Qed.
Lemma above_chord {s f g a b x d e} : der f a d -> der f b e -> inside (Some a) (Some b) x ->
  (forall t, inside (Some a) (Some b) t -> der f t (g t) /\ sloped s g t) ->
  has s ((f b - f x) * (x - a) - (f x - f a) * (b - x)).
Proof.
  intros A B X H. assert (a < x < b) by (clear H; ranges).
  assert (G : forall t, a < t < b -> der f t (g t) /\ sloped s g t)
    by (intros; apply H; clear H; ranges).
  assert (D : forall t, a <= t <= b -> exists d, der f t d)
    by (intros t [[|<-] [| ->]]; eauto; eexists; now apply G).
  destruct (mean_value f a x) as [u [U E]]; [lra|intros; apply D; lra|].
  destruct (mean_value f x b) as [v [V F]]; [lra|intros; apply D; lra|].
  rewrite (E (g u)), (F (g v)) by (apply G; lra).
  destruct (G u) as [_ [k [K _]]], (G v) as [_ [l [L _]]]; try lra.
  assert (S : has s (g v - g u))
    by (apply change_between with (2 := K) (3 := L); [|intros; apply G]; lra).
  assert (W : 0 < (x - a) * (b - x)) by nra.
  replace (_ - _) with ((g v - g u) * ((x - a) * (b - x))) by ring.
  revert S W. generalize (g v - g u) ((x - a) * (b - x)). clear. by_signs.
Qed.
Lemma power_order {s x y} n : has NonNeg x -> within s NonNeg = true ->
  has s (x ^ S n - y ^ S n) -> has s (x - y) \/ has Pos (x - y).
Proof.
  intros X%not_negative W H. destruct (Rtotal_order x y) as [L|[->|L]].
  - assert (x ^ n <= y ^ n) by (apply pow_incr; lra). assert (0 < y ^ n) by (apply pow_lt; lra).
    apply (weaken NonNeg), not_negative in H; trivial. simpl in H. nra.
  - left. apply (has_eq H). ring.
  - right. apply has_pos. lra.
Qed.
Lemma power_down {s x y} n : has NonNeg x -> within s NonNeg = true -> within Pos s = true ->
  has s (x ^ S n - y ^ S n) -> has s (x - y).
Proof. intros X W P H. destruct (power_order n X W H) as [|G]; [trivial|exact (weaken s G P)]. Qed.

Definition whole x := exists k, x = IZR k.
Lemma whole_Z k : whole (IZR k). Proof. now exists k. Qed.
Lemma whole_add {x y} : whole x -> whole y -> whole (x + y).
Proof. intros [a ->] [b ->]. rewrite <- plus_IZR. apply whole_Z. Qed.
Lemma whole_sub {x y} : whole x -> whole y -> whole (x - y).
Proof. intros [a ->] [b ->]. rewrite <- minus_IZR. apply whole_Z. Qed.
Lemma whole_mul {x y} : whole x -> whole y -> whole (x * y).
Proof. intros [a ->] [b ->]. rewrite <- mult_IZR. apply whole_Z. Qed.
Lemma by_whole {x} {P : Prop} :
  whole x -> (has NonNeg (0 - x) -> P) -> (has NonNeg (x - 1) -> P) -> P.
Proof.
  intros [k ->] A B. assert (k <= 0 \/ 1 <= k)%Z as [H%IZR_le|H%IZR_le] by lia;
    [apply A|apply B]; apply has_nonneg; lra.
Qed.
