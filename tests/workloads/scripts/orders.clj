;; Prices orders with persistent maps, lazy sequences, protocols and refs. The argument is the number of days.
(ns orders (:require [clojure.string :as string] [clojure.edn :as edn]))

(defprotocol Priced (price [item]))
(defrecord Goods [sku count cents] Priced (price [_] (* count cents)))
(defrecord Bundle [items] Priced (price [_] (* 9/10 (reduce + (map price items)))))

(defmulti shipping :region)
(defmethod shipping :north [order] (* 40 (count (:items order))))
(defmethod shipping :default [_] 250)

(defn make-item [^java.util.Random random depth]
  (if (and (pos? depth) (zero? (.nextInt random 4)))
    (->Bundle (vec (repeatedly 3 #(make-item random (dec depth)))))
    (->Goods (keyword (str "sku-" (.nextInt random 50))) (inc (.nextInt random 5)) (.nextInt random 2000))))

(defn make-orders [day]
  (let [random (java.util.Random. day)]
    (for [id (range 200)]
      {:id id
       :region (nth [:north :south :east :west] (.nextInt random 4))
       :items (vec (repeatedly 4 #(make-item random 2)))})))

(defn goods-in [order]
  (filter :sku (tree-seq :items :items order)))

(def takings (ref (sorted-map)))
(def sold (atom {}))

(defn close-day [day]
  (let [orders (make-orders day)
        due #(transduce (map price) + (shipping %) (:items %))
        totals (into {} (for [[region group] (group-by :region orders)] [region (reduce + (map due group))]))]
    (swap! sold (partial merge-with +) (frequencies (map :sku (mapcat goods-in orders))))
    (dosync (alter takings (partial merge-with +) (edn/read-string (pr-str totals))))))

(dorun (pmap close-day (range (Long/parseLong (first *command-line-args*)))))
(println @takings)
(println (string/join ", " (take 5 (sort-by (juxt (comp - val) key) @sold))))
(println (eval '(let [[a & more] (iterate #(*' % 1000003) 1)] (+ a (nth more 5)))))
(shutdown-agents)
